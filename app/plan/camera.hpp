#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <string_view>

#include "plan/device_traits.hpp"

namespace app {

/// Orbits `target` with y up. Angles are in radians.
struct Camera {
  float yaw = 0;
  float pitch = 0;
  float distance = 1;
  float field_of_view = 0.7F;
  glm::vec3 target{0};

  [[nodiscard]] glm::vec3 eye() const;

  /// To clip space with depth from 0 to 1 and y down, so that row 0 is the top on both APIs.
  [[nodiscard]] glm::mat4 view_projection(Extent viewport) const;

  /// Returns the height in pixels of one unit, seen from one unit away.
  [[nodiscard]] float focal_length(Extent viewport) const;

  /// `drag` is in picture heights; `wheel` is in notches.
  void orbit(glm::vec2 drag, float wheel);

  bool operator==(const Camera&) const = default;
};

/// Returns `camera` with the view in "YAW,PITCH,DISTANCE". Throws an InputError for other text.
Camera with_view(Camera camera, std::string_view text);

}  // namespace app
