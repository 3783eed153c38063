#pragma once

#include <tandem/handle.hpp>

#include "compile/source.hpp"

namespace app::cuda {

/// Returns a module image for each of the plan's kernels.
std::vector<std::string> compile_kernels(const Plan& plan, int ordinal, Math math);

using Library = tandem::CudaHandle<cudaLibrary_t, cudaLibraryUnload>;
Library load_library(const std::string& module);
/// Loads the kernel now, since a lazy load would wait for a stream that may be waiting for
/// graphics.
cudaKernel_t load_kernel(const Library& library, const std::string& name);

}  // namespace app::cuda
