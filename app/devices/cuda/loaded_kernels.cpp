#include "devices/cuda/loaded_kernels.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <utility>

#include "devices/cuda/device.hpp"

namespace app::cuda {

using tandem::check;

LoadedKernels::LoadedKernels(const Plan& plan, int ordinal, Math math)
    : plan_(plan), ordinal_(ordinal) {
  for (CudaKernel& compiled : compile_kernels(plan, {architecture_of(ordinal), math})) {
    const Kernel& kernel = plan.kernels[kernels_.size()];
    const auto [entry, added] = libraries_.try_emplace(std::exchange(compiled.module, {}));
    if (added) entry->second = load_library(entry->first);
    cudaKernel_t function = load_kernel(entry->second, compiled.symbol);
    Loaded& loaded = kernels_.emplace_back(std::move(compiled), function);
    if (is_users_native(kernel)) prepare_native(kernel, entry->second, loaded);
  }
}

void LoadedKernels::prepare_native(const Kernel& kernel, const Library& library,
                                   Loaded& loaded) const {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, loaded.function));
  if (std::cmp_greater(kernel.block.volume(), attributes.maxThreadsPerBlock)) {
    throw InputError(std::format(
        "'{}' uses {} registers, so its block can have {} threads but has {}; make the block "
        "smaller, or give the kernel __launch_bounds__",
        kernel.pass.label, attributes.numRegs, attributes.maxThreadsPerBlock,
        kernel.block.volume()));
  }
  const std::size_t limit = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal_);
  if (attributes.sharedSizeBytes + kernel.shared_bytes > limit) {
    throw InputError(
        std::format("'{}' has {} bytes of dynamic and {} of static shared memory, but this GPU's "
                    "limit is {} in "
                    "all",
                    kernel.pass.label, kernel.shared_bytes, attributes.sharedSizeBytes, limit));
  }
  if (std::cmp_greater(kernel.shared_bytes, attributes.maxDynamicSharedSizeBytes)) {
    check(cudaKernelSetAttributeForDevice(loaded.function,
                                          cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          static_cast<int>(kernel.shared_bytes), ordinal_));
  }
  for (const CudaConstant& constant : loaded.compiled.constants) {
    check(cudaLibraryGetGlobal(&loaded.constants.emplace_back(), nullptr, library.get(),
                               constant.symbol.c_str()));
  }
}

void LoadedKernels::fill_constants(const Dispatch& dispatch, const CudaAddresses& addresses,
                                   cudaStream_t stream) const {
  const Loaded& loaded = kernels_[dispatch.kernel];
  for (std::size_t i = 0; i < loaded.constants.size(); ++i) {
    const CudaConstant& constant = loaded.compiled.constants[i];
    if (constant.buffer) {
      const ResourceId id = dispatch.uses[*constant.buffer].resource;
      check(cudaMemcpyAsync(loaded.constants[i], std::bit_cast<void*>(addresses.handles[id]),
                            plan_.resources[id].bytes(), cudaMemcpyDeviceToDevice, stream));
    } else {
      // CUDA has read pageable memory by the time that the call returns.
      const std::vector<std::byte> value = constant.value.pack(plan_, dispatch, addresses);
      check(cudaMemcpyAsync(loaded.constants[i], value.data(), value.size(), cudaMemcpyHostToDevice,
                            stream));
    }
  }
}

void LoadedKernels::launch(const Dispatch& dispatch, const CudaAddresses& addresses,
                           cudaStream_t stream) const {
  const Kernel& kernel = plan_.kernels[dispatch.kernel];
  const Loaded& loaded = kernels_[dispatch.kernel];
  fill_constants(dispatch, addresses, stream);
  std::vector<std::byte> arguments = loaded.compiled.arguments.pack(plan_, dispatch, addresses);
  std::vector<void*> parameters(loaded.compiled.parameter_offsets.size());
  std::ranges::transform(loaded.compiled.parameter_offsets, parameters.begin(),
                         [&](std::size_t offset) { return arguments.data() + offset; });
  const dim3 grid = to_dim3(dispatch.grid);
  const dim3 block = to_dim3(kernel.block);
  const void* const function = loaded.function;
  const cudaError_t status =
      loaded.compiled.cooperative
          ? cudaLaunchCooperativeKernel(function, grid, block, parameters.data(),
                                        kernel.shared_bytes, stream)
          : cudaLaunchKernel(function, grid, block, parameters.data(), kernel.shared_bytes, stream);
  if (status != cudaErrorCooperativeLaunchTooLarge) return check(status);
  tandem::discard(status);
  throw InputError(std::format(
      "'{}' synchronizes its whole grid, but this GPU cannot run its {} blocks at once; give it "
      "fewer threads",
      kernel.pass.label, dispatch.grid.volume()));
}

Footprint LoadedKernels::footprint(KernelId id) const {
  const Kernel& kernel = plan_.kernels.at(id);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernels_[id].function));
  const auto threads = static_cast<unsigned>(kernel.block.volume());
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, kernels_[id].function, static_cast<int>(threads), kernel.shared_bytes));
  const unsigned warp = attribute(cudaDevAttrWarpSize, ordinal_);
  const double lanes = static_cast<double>(blocks) * divide_up(threads, warp) * warp;
  return {static_cast<unsigned>(attributes.numRegs),
          attributes.sharedSizeBytes + kernel.shared_bytes,
          lanes / attribute(cudaDevAttrMaxThreadsPerMultiProcessor, ordinal_)};
}

}  // namespace app::cuda
