#pragma once

#include "scenes/user/description.hpp"
#include "scenes/user/files.hpp"

namespace app::folder {

inline constexpr const char* scene_file = "scene.toml";

/// Reads the scene.toml in `folder`, and the sources that it names, through `files`. Throws an
/// InputError with the file and line of the first mistake.
Description parse(const std::filesystem::path& folder, Files& files);

}  // namespace app::folder
