#pragma once

#include "devices/cuda/modules.hpp"
#include "devices/footprint.hpp"

namespace app::cuda {

/// A plan's kernels, compiled and loaded on one device.
class LoadedKernels {
 public:
  /// The plan must outlive it. Throws an InputError if the device cannot launch a kernel's block.
  LoadedKernels(const Plan& plan, int ordinal, Math math);

  void launch(const Dispatch& dispatch, const CudaAddresses& addresses, cudaStream_t stream) const;
  [[nodiscard]] Footprint footprint(KernelId id) const;

 private:
  struct Loaded {
    CudaKernel compiled;
    cudaKernel_t function = nullptr;
    /// The address of each of the compiled kernel's constants.
    std::vector<void*> constants;
  };

  void prepare_native(const Kernel& kernel, const Library& library, Loaded& loaded) const;
  void fill_constants(const Dispatch& dispatch, const CudaAddresses& addresses,
                      cudaStream_t stream) const;

  const Plan& plan_;
  int ordinal_;
  /// Kernels with the same module share a library, and so its __device__ variables.
  std::map<std::string, Library> libraries_;
  std::vector<Loaded> kernels_;
};

}  // namespace app::cuda
