#include "devices/cuda/modules.hpp"

#include "compile/compilers.hpp"
#include "devices/cuda/device.hpp"
#include "support/parallel.hpp"

namespace app::cuda {

using tandem::check;

std::vector<std::string> compile_kernels(const Plan& plan, int ordinal, Math math) {
  const int architecture = architecture_of(ordinal);
  std::vector<std::string> modules(plan.kernels.size());
  in_parallel(modules.size(), [&](KernelId id) {
    const Kernel& kernel = plan.kernels[id];
    modules[id] = compile_cuda(
        kernel.pass.label, kernel_source(plan, kernel, {Language::cuda, math}), architecture, math);
  });
  return modules;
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
