#pragma once

#include <optional>

#include "plan/plan.hpp"

namespace app::folder {

/// For a kernel in the dialect that does not compile: returns the name of the binding or argument
/// that is the cause, if one is. The compiler is asked, since no list of the words that C++, CUDA
/// and GLSL reserve would stay complete, and many built-in names are harmless to hide.
std::optional<std::string> find_clashing_name(
    Plan plan, Kernel kernel, const std::function<bool(const Plan&, const Kernel&)>& compiles);

}  // namespace app::folder
