#pragma once

#include <string>
#include <string_view>

namespace app {

/// Returns the source with each declaration like `float a[4]` turned into one of a
/// `tandem::Array<float, (4)>`, which checks its indices and is passed by value as in GLSL.
/// Every line keeps its number.
std::string wrap_local_arrays(std::string_view source);

}  // namespace app
