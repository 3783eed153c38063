#include "tools/inspect/threads.hpp"

#include <charconv>
#include <ranges>

#include "commands/commands.hpp"
#include "support/text.hpp"

namespace app {
namespace {

Size3 parse_axes(std::string_view option, std::string_view text) {
  std::vector<unsigned> axes;
  for (const auto digits : std::views::split(text, ',')) {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    axes.push_back(error == std::errc{} && end == digits.end() ? value : 0);
  }
  if (axes.empty() || axes.size() > 3 || std::ranges::min(axes) == 0) {
    throw InputError(std::format("{} must be X, X,Y or X,Y,Z, each from 1 to {}, not '{}'", option,
                                 UINT32_MAX, text));
  }
  axes.resize(3, 1);
  return {axes[0], axes[1], axes[2]};
}

/// A line at a time, since there can be millions of threads.
void print_json(const BackendInfo& backend_info, const Launch& launch) {
  std::cout << std::format(R"({{"backend": "{}", "warp_size": {}, "threads": [)", backend_info.name,
                           id_text(launch.warp_size, "null"));
  for (const char* separator = ""; const RecordedThread& thread : launch.threads) {
    std::cout << std::exchange(separator, ",") << '\n'
              << std::format(R"(  {{"block": [{}], "thread": [{}], "local_index": {}, )"
                             R"("global_index": {}, "warp": {}, "lane": {}, "sm": {}}})",
                             axes_text(thread.block), axes_text(thread.thread), thread.local_index,
                             thread.global_index, id_text(thread.warp, "null"),
                             id_text(thread.lane, "null"), id_text(thread.sm, "null"));
  }
  std::cout << "\n]}\n";
}

void print_table(const BackendInfo& backend_info, const DeviceTraits& device,
                 const Launch& launch) {
  const LaunchLimits limits = launch_limits(backend_info, device);
  std::cout << std::format("{} on {}\n  {:<39}{}\n  {:<39}{}\n  {:<39}{}\n\n", backend_info.name,
                           device.name, limits.grid_name, axes_text(limits.grid), limits.block_name,
                           axes_text(limits.block), limits.threads_name, limits.threads)
            << std::format("Grid ({}) of blocks ({}): {} threads, {} size {}\n\n",
                           axes_text(launch.shape.grid), axes_text(launch.shape.block),
                           launch.threads.size(), backend_info.cuda ? "warp" : "subgroup",
                           id_text(launch.warp_size));
  const auto row = [](const auto&... cells) {
    std::cout << std::format("{:>8}  {:<16}{:<22}{:>5}{:>10}{:>9}{:>9}{:>9}\n", cells...);
  };
  row("global", backend_info.cuda ? "blockIdx" : "gl_WorkGroupID",
      backend_info.cuda ? "threadIdx" : "gl_LocalInvocationID", "local",
      backend_info.cuda ? "warp" : "subgroup", "lane", "SM", "started");
  for (const RecordedThread& thread : launch.threads) {
    row(thread.global_index, axes_text(thread.block), axes_text(thread.thread), thread.local_index,
        id_text(thread.warp), id_text(thread.lane), id_text(thread.sm), thread.order);
  }
}

}  // namespace

int threads_command(const SceneOptions& options, const ThreadsOptions& threads) {
  const LaunchShape shape{parse_axes("--grid", threads.grid), parse_axes("--block", threads.block)};
  require_backend_name(options.backend_or_auto());
  Devices devices(options.devices);
  const BackendInfo& backend_info = choose_backend(options.backend_or_auto(), devices);
  const Launch launch = record_launch(backend_info, devices, shape);
  if (threads.json) {
    print_json(backend_info, launch);
  } else {
    print_table(backend_info, open_backend(backend_info, devices), launch);
  }
  return devices.log().count() == 0 ? 0 : 1;
}

}  // namespace app
