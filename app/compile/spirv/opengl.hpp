#pragma once

#include "compile/compilers.hpp"

namespace app {

/// Returns a shader for Vulkan as one for OpenGL, in which the push constants are uniform block 0.
/// `units` has OpenGL's number for each binding, since that API counts buffers and images apart.
/// NVIDIA's driver needs more changes than Mesa's, since it has an older compiler for OpenGL.
Spirv for_opengl(const Spirv& code, std::span<const unsigned> units, bool nvidia);

}  // namespace app
