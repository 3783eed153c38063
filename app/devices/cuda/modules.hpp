#pragma once

#include <tandem/handle.hpp>

#include "compile/cuda_kernel.hpp"

namespace app::cuda {

std::vector<CudaKernel> compile_kernels(const Plan& plan, const CudaTarget& target);

using Library = tandem::CudaHandle<cudaLibrary_t, cudaLibraryUnload>;
Library load_library(const std::string& module);
/// Loads the kernel now, since a lazy load would wait for a stream that may be waiting for
/// graphics.
cudaKernel_t load_kernel(const Library& library, const std::string& name);

}  // namespace app::cuda
