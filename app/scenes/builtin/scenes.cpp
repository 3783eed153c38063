#include "scenes/builtin/scenes.hpp"

namespace app {

const std::vector<Scene>& built_in_scenes() {
  static const std::vector<Scene> scenes{
      galaxy_scene(), waves_scene(), lens_scene(), fluid_scene(), fractal_scene(),
  };
  return scenes;
}

}  // namespace app
