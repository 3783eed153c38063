#pragma once

#include <map>
#include <string_view>

namespace app {

/// Kernels, shaders and fonts built into the program, by their path in the project.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace app
