#pragma once

// Neither compiler needs a GPU. Both throw CompileError, and cache their results on disk.

#include <cstdint>
#include <vector>

#include "compile/source.hpp"

namespace app {

/// Throws Unavailable if NVRTC no longer compiles for this compute capability.
void require_architecture(int architecture);

/// Returns a cubin for the compute capability `architecture`, such as 90, or PTX if NVRTC predates
/// it.
std::string compile_cuda(const std::string& label, const std::string& source, int architecture,
                         Math math);

/// A user's CUDA source, which may include the headers in compile/native/headers.hpp.
struct CudaRequest {
  std::string label;
  /// Symbols in unnamed namespaces are derived from this name.
  std::string file;
  std::string source;
  int architecture = 0;
  Math math = Math::fast;
  /// Instances of kernel templates to make, such as "blur<float>".
  std::vector<std::string> instances;
  /// Asks for PTX with debugging information, and for no cubin.
  bool debug = false;
  std::optional<unsigned> max_registers;
};

struct CudaProgram {
  /// What compile_cuda() would return.
  std::string module;
  std::string ptx;
  /// The symbol of each instance.
  std::vector<std::string> instances;
};

CudaProgram compile_cuda_program(const CudaRequest& request);

enum class ShaderStage { vertex, fragment, compute };

using Spirv = std::vector<std::uint32_t>;

/// Returns SPIR-V 1.3 for Vulkan, as shaderc makes it. That is the newest that OpenGL takes too.
Spirv compile_spirv(const std::string& label, const std::string& source, ShaderStage stage);

}  // namespace app
