#include "devices/cuda/modules.hpp"

#include <format>

#include "support/parallel.hpp"

namespace app::cuda {

using tandem::check;

std::vector<CudaKernel> compile_kernels(const Plan& plan, const CudaTarget& target) {
  std::vector<CudaKernel> kernels(plan.kernels.size());
  in_parallel(kernels.size(), [&](KernelId id) {
    kernels[id] = compile_cuda_kernel(plan, plan.kernels[id], target);
  });
  // Passes share a file's variables by sharing its module.
  std::map<std::pair<std::string, std::string>, KernelId> first_users;
  for (KernelId id = 0; id < kernels.size(); ++id) {
    const Kernel& kernel = plan.kernels[id];
    for (const std::string& variable : kernels[id].variables) {
      const KernelId first =
          first_users.try_emplace({kernel.native_cuda, variable}, id).first->second;
      if (kernels[first].module == kernels[id].module) continue;
      throw PassMismatch(
          kernel.native_cuda, kernel,
          std::format("it cannot share the __device__ variable '{}' with the pass '{}', since the "
                      "file uses BLOCK_X or its relatives and their blocks differ; use blockDim",
                      variable, plan.kernels[first].pass.label));
    }
  }
  return kernels;
}

Library load_library(const std::string& module) {
  Library library;
  check(
      cudaLibraryLoadData(library.put(), module.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  return library;
}

cudaKernel_t load_kernel(const Library& library, const std::string& name) {
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library.get(), name.c_str()));
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  return kernel;
}

}  // namespace app::cuda
