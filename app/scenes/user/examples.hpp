#pragma once

#include <filesystem>
#include <map>

#include "plan/scene.hpp"

namespace app::folder {

/// Returns the folders of the example scenes that come with the program, by name.
const std::map<std::string, std::filesystem::path>& example_folders();

/// Returns the examples, read once and not compiled. One that cannot be read is reported on stderr.
const std::vector<Scene>& examples();

}  // namespace app::folder
