#pragma once

#include "compile/source.hpp"
#include "plan/scene.hpp"
#include "scenes/user/files.hpp"

namespace app::folder {

/// Returns the folder that `path` means: itself, or the one that holds it if it is a scene.toml.
/// Throws an InputError for a folder without one.
std::optional<std::filesystem::path> scene_folder(const std::filesystem::path& path);

/// Reads the scene in `folder` and compiles it in both languages, which leaves its kernels in the
/// disk cache. One language that fails becomes a gap in the scene's origin; anything worse throws
/// an InputError. `glsl` gives the math mode, and the subgroups that GLSL may assume. Needs no GPU,
/// and may run on any thread.
Scene open_scene(const std::filesystem::path& folder, Files& files, Target glsl = {});

}  // namespace app::folder
