#pragma once

#include "plan/scene.hpp"

namespace app {

/// Returns the built-in scenes. The first is the default.
const std::vector<Scene>& built_in_scenes();

Scene galaxy_scene();
Scene fluid_scene();
Scene waves_scene();
Scene lens_scene();
Scene fractal_scene();

}  // namespace app
