#pragma once

#include <optional>

#include "plan/plan.hpp"

namespace app::folder {

/// Returns the name of the binding or argument that keeps a dialect kernel from compiling, if one
/// does. The compiler is asked, since no list of the words that C++, CUDA and GLSL reserve would
/// stay complete, and many built-in names are harmless to hide.
std::optional<std::string> find_clashing_name(
    Plan plan, Kernel kernel, const std::function<bool(const Plan&, const Kernel&)>& compiles);

}  // namespace app::folder
