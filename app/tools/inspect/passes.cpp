#include "tools/inspect/passes.hpp"

#include "engine/measure.hpp"
#include "support/text.hpp"

namespace app {
namespace {

Configuration untraced(const Simulation& live, const BackendInfo* backend_info) {
  Configuration configuration = live.configuration();
  configuration.backend_info = backend_info;
  configuration.instruments.traced_image.clear();
  return configuration;
}

std::optional<PassFigures> time_pass(Simulation& simulation, const std::string& label) {
  constexpr double seconds = 0.015;
  const auto wanted = [&](const Kernel& kernel) { return kernel.pass.label == label; };
  const Frame frame = dispatches_of(simulation, wanted);
  if (frame.dispatches.empty()) return std::nullopt;
  const Dispatch& first = frame.dispatches.front();
  return PassFigures{first.grid, frame.dispatches.size(),
                     simulation.plan().kernels[first.kernel].block,
                     simulation.backend().footprint(first.kernel),
                     time_within_frames(simulation, wanted, seconds)};
}

}  // namespace

BackendPair default_pair(const std::function<bool(const BackendInfo&)>& works) {
  std::vector<const BackendInfo*> usable = all_backends();
  std::erase_if(usable, [&](const BackendInfo* backend_info) { return !works(*backend_info); });
  std::ranges::stable_partition(usable, &BackendInfo::cuda);
  return {usable.at(0), usable.back()};
}

PassProfile::PassProfile(Simulation& live, const BackendPair& backends) {
  for (const Dispatch& dispatch : live.record(true).dispatches) {
    const std::string& label = live.plan().kernels[dispatch.kernel].pass.label;
    if (std::ranges::count(rows_, label, &PassRow::label) == 0) rows_.push_back({label});
  }
  for (std::size_t side = 0; side < backends.size(); ++side) {
    const BackendInfo* backend_info = backends[side];
    const auto copy = std::make_shared<std::optional<Simulation>>();
    for (PassRow& row : rows_) {
      add_task(std::format("{} on {}", row.label, backend_info->name), [=, this, &live, &row] {
        if (!*copy) copy->emplace(live, untraced(live, backend_info)).step();  // to warm up
        row.figures.at(side) = time_pass(**copy, row.label);
        if (&row == &rows_.back()) copy->reset();
      });
    }
  }
}

std::vector<Size3> block_choices(const Kernel& kernel, const DeviceTraits& device) {
  std::vector<Size3> blocks{{16}, {32}, {64}, {128}, {256}, {512}, {1024}};
  if (kernel.free_axes > 1)
    blocks = {{4, 4}, {8, 4}, {8, 8}, {16, 8}, {16, 16}, {32, 16}, {32, 32}};
  std::erase_if(blocks, [&](Size3 block) {
    return kernel.free_axes == 0 || block.volume() > device.max_block_threads;
  });
  return blocks;
}

BlockSweep::BlockSweep(Simulation& live, const BackendPair& backends, const Kernel& kernel)
    : blocks_(block_choices(kernel, live.device())) {
  for (const Size3 block : blocks_) {
    for (std::size_t side = 0; side < backends.size(); ++side) {
      const BackendInfo* backend_info = backends[side];
      const auto measure = [=, this, &live, label = kernel.pass.label] {
        Configuration configuration = untraced(live, backend_info);
        configuration.instruments.blocks[label] = block;
        Simulation copy(live, configuration);
        copy.step();  // to warm up
        if (const auto figures = time_pass(copy, label))
          times_.at(side).push_back(1000 * figures->milliseconds);
      };
      add_task(std::format("{} on {}", to_string(block), backend_info->name), measure);
    }
  }
}

}  // namespace app
