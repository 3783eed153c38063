#pragma once

#include "compile/compilers.hpp"

namespace app {

/// Returns a shader for Vulkan as one for OpenGL, in which the push constants are uniform block 0.
/// NVIDIA's driver needs more changes than Mesa's, since it has an older compiler for OpenGL.
Spirv for_opengl(const Spirv& code, bool nvidia);

}  // namespace app
