#pragma once

#include "plan/scene.hpp"

namespace app::galaxy {

inline constexpr Camera first_camera{.pitch = 0.85F, .distance = 6.8F, .target = {0.1F, 0, 0.45F}};

/// How bodies are shown. They are drawn at (position - center) * scale + shown_center.
struct Staging {
  glm::vec3 center{0};
  float scale = 1;
  glm::vec3 shown_center{0};
  /// The galaxies give the same light at any count; fewer bodies spread theirs wider.
  float body_light = 1;
  float sprite_scale = 1;

  /// Returns the camera that sees (position - center) * scale as `camera` should see the bodies.
  [[nodiscard]] Camera adapted(Camera camera) const {
    camera.target -= shown_center;
    if (camera.absolute_distance) camera.distance *= scale;
    return camera;
  }
};

Staging staging_of(const Setup& setup);

/// Adds the draws that sum the bodies' light in an rgba16f image, and returns what records them.
std::function<void(const Camera&, Frame&)> add_sprites(Plan& plan, const Setup& setup,
                                                       ResourceId position, ResourceId look,
                                                       ResourceId light);

}  // namespace app::galaxy
