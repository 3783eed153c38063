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

enum class ShaderStage { vertex, fragment, compute };

using Spirv = std::vector<std::uint32_t>;

/// Returns SPIR-V 1.3 for Vulkan, as shaderc makes it. That is the newest that OpenGL takes too.
Spirv compile_spirv(const std::string& label, const std::string& source, ShaderStage stage);

}  // namespace app
