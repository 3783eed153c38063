#include "devices/cuda/executor.hpp"

#include <nvtx3/nvtx3.hpp>

#include <algorithm>

#include "compile/cuda_arguments.hpp"

namespace app::cuda {
namespace {

using tandem::check;

bool attributes_faults(const Renderer& renderer) {
  return !renderer.plan().sources.empty() && !renderer.options().trusted;
}
bool is_native(const Kernel& kernel) { return kernel.body.empty(); }

}  // namespace

Executor::Executor(int ordinal, const RunSetup& setup, const Renderer& renderer)
    : plan_(renderer.plan()),
      options_(renderer.options()),
      stream_(stream_on(ordinal)),
      storage_(setup, stream()),
      handles_(plan_.resources.size()),
      waits_for_kernels_(attributes_faults(renderer) &&
                         std::ranges::any_of(plan_.kernels, is_native)),
      faults_(plan_, ordinal, stream(), attributes_faults(renderer)) {
  if (const std::size_t bytes = report_bytes(plan_); bytes != 0) {
    report_memory_ = allocate_pinned(bytes);
    reports_ = start_reports({static_cast<std::byte*>(report_memory_.get()), bytes});
  }
  const std::vector<std::string> modules = compile_kernels(plan_, ordinal, renderer.options().math);
  for (KernelId id = 0; id < modules.size(); ++id) {
    libraries_.push_back(load_library(modules[id]));
    kernels_.push_back(load_kernel(libraries_.back(), cuda_entry_name(plan_.kernels[id])));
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
  if (const std::optional<DeviceLoss> loss = lost_device()) throw DeviceLoss(*loss);
}

void Executor::enqueue(std::span<const Dispatch> dispatches) {
  for (const Dispatch& dispatch : dispatches) {
    const Kernel& kernel = plan_.kernels[dispatch.kernel];
    const nvtx3::scoped_range range(kernel.pass.label);
    std::vector<std::byte> arguments = CudaArgumentLayout(kernel).pack(
        plan_, dispatch, handles_, reinterpret_cast<std::uint64_t>(reports_.data()));
    void* parameter = arguments.data();
    faults_.announce(dispatch.kernel);
    check(cudaLaunchKernel(kernels_[dispatch.kernel], to_dim3(dispatch.grid), to_dim3(kernel.block),
                           &parameter, 0, stream()));
  }
}

Footprint Executor::footprint(KernelId id) const {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernels_.at(id)));
  const auto threads = static_cast<unsigned>(plan_.kernels[id].block.volume());
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernels_[id],
                                                      static_cast<int>(threads), 0));
  int ordinal = 0;
  check(cudaGetDevice(&ordinal));
  const unsigned warp = attribute(cudaDevAttrWarpSize, ordinal);
  const double lanes = static_cast<double>(blocks) * divide_up(threads, warp) * warp;
  return {static_cast<unsigned>(attributes.numRegs), attributes.sharedSizeBytes,
          lanes / attribute(cudaDevAttrMaxThreadsPerMultiProcessor, ordinal)};
}

}  // namespace app::cuda
