#pragma once

#include <string>

#include "compile/source.hpp"

namespace app {

/// Takes the whole source of a user's kernel in the dialect, and returns it with the user's part
/// rewritten so that GLSL's own spelling means the same in `language`. The rewriting looks only at
/// tokens and leaves types to kernels/spelling.cuh. Every line keeps its number.
std::string translate_kernel(const std::string& source, const Pass& pass, Language language);

}  // namespace app
