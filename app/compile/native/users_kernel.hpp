#pragma once

#include "compile/cuda_kernel.hpp"

namespace app::native {

/// Compiles a user's CUDA file, picks the pass's kernel and matches its parameters.
CudaKernel compile_users_kernel(const Plan& plan, const Kernel& kernel, const CudaTarget& target);

}  // namespace app::native
