#pragma once

#include "compile/source.hpp"

namespace app::native {

/// Returns the definitions that go before a user's native source: those of Tandem's that it uses
/// without having its own, and those that nvcc would have included by itself.
std::string cuda_prelude(const Plan& plan, const Kernel& kernel, std::string_view source);
std::string glsl_prelude(const Plan& plan, const Kernel& kernel, std::string_view source);

/// Tells whether native GLSL declares a packed buffer by its elements, such as `uint8_t name[]` or
/// `vec3 name[]`, and not as words that it unpacks itself.
bool declares_elements(std::string_view source, const std::string& name, ElementFormat format);

}  // namespace app::native
