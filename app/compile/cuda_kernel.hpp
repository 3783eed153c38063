#pragma once

#include "compile/cuda_arguments.hpp"

namespace app {

struct CudaTarget {
  /// The compute capability, such as 90.
  int architecture = 0;
  Math math = Math::fast;
  /// This is false where a graphics API launches the kernel. Its printf and assert are then
  /// dropped.
  bool in_context = true;
};

/// A compiled kernel, and all that its launch must know.
struct CudaKernel {
  std::string module;
  std::string symbol;
  CudaArgumentLayout arguments;
  /// Where each of the function's parameters starts in `arguments`.
  std::vector<std::size_t> parameter_offsets{0};

  // Only a user's native kernel has the rest.
  std::vector<CudaConstant> constants;
  /// The __device__ variables that it uses, other than const ones.
  std::vector<std::string> variables;
  std::size_t static_shared_bytes = 0;
  /// Its source calls printf or assert.
  bool prints = false;
  bool cooperative = false;
  /// Something that it does for which it needs a CUDA context, such as "calls malloc".
  std::optional<std::string> context_use;
};

/// Throws a CompileError, or an InputError if a user's native kernel does not fit its pass. Needs
/// no GPU.
CudaKernel compile_cuda_kernel(const Plan& plan, const Kernel& kernel, const CudaTarget& target);

/// Returns why a graphics API could not launch the kernel, if it could not.
std::optional<std::string> inline_obstacle(const Kernel& kernel, const CudaKernel& compiled);

}  // namespace app
