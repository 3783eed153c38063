#include "devices/cuda/executor.hpp"

#include <nvtx3/nvtx3.hpp>

#include <algorithm>
#include <cstdio>

namespace app::cuda {
namespace {

bool attributes_faults(const Renderer& renderer) {
  return !renderer.plan().sources.empty() && !renderer.options().trusted;
}
bool is_native(const Kernel& kernel) { return kernel.body.empty(); }

}  // namespace

Executor::Executor(int ordinal, const RunSetup& setup, const Renderer& renderer)
    : plan_(renderer.plan()),
      options_(renderer.options()),
      stream_(stream_on(ordinal)),
      kernels_(plan_, ordinal, options_.math),
      storage_(setup, stream()),
      handles_(plan_.resources.size()),
      waits_for_kernels_(attributes_faults(renderer) &&
                         std::ranges::any_of(plan_.kernels, is_native)),
      faults_(plan_, ordinal, stream(), attributes_faults(renderer)) {
  if (const std::size_t bytes = report_bytes(plan_); bytes != 0) {
    report_memory_ = allocate_pinned(bytes);
    reports_ = start_reports({static_cast<std::byte*>(report_memory_.get()), bytes});
  }
  for (ResourceId id = 0; id < handles_.size(); ++id) {
    if (renderer.locations().location(id) == Location::cuda) allocate(id);
  }
}

void Executor::launch(std::span<const Dispatch> dispatches) {
  const auto first_timed = std::ranges::find(dispatches, true, &Dispatch::timed);
  const auto after_timed =
      std::ranges::find(first_timed, dispatches.end(), false, &Dispatch::timed);
  enqueue({dispatches.begin(), first_timed});
  if (options_.timed) stopwatch_.start();
  enqueue({first_timed, after_timed});
  if (options_.timed) stopwatch_.stop();
  enqueue({after_timed, dispatches.end()});
  if (!waits_for_kernels_) return;
  drain();
  // The wait has passed the kernels' printf text to stdout's buffer.
  static_cast<void>(std::fflush(stdout));
  if (const std::optional<DeviceLoss> loss = lost_device()) throw DeviceLoss(*loss);
}

void Executor::enqueue(std::span<const Dispatch> dispatches) {
  for (const Dispatch& dispatch : dispatches) {
    const Kernel& kernel = plan_.kernels[dispatch.kernel];
    const nvtx3::scoped_range range(kernel.pass.label);
    faults_.announce(dispatch.kernel);
    kernels_.launch(dispatch, {handles_, reinterpret_cast<std::uint64_t>(reports_.data())},
                    stream());
  }
}

}  // namespace app::cuda
