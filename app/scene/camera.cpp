#include "scene/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace app {

glm::vec3 Camera::eye() const {
  return target + distance * glm::vec3(std::cos(pitch) * std::sin(yaw), std::sin(pitch),
                                       std::cos(pitch) * std::cos(yaw));
}

glm::mat4 Camera::view_projection(Extent viewport) const {
  const float aspect = static_cast<float>(viewport.width) / static_cast<float>(viewport.height);
  glm::mat4 projection = glm::perspectiveRH_ZO(field_of_view, aspect, distance / 50, distance * 50);
  projection[1][1] *= -1;
  return projection * glm::lookAtRH(eye(), target, glm::vec3(0, 1, 0));
}

float Camera::focal_length(Extent viewport) const {
  return static_cast<float>(viewport.height) / (2 * std::tan(field_of_view / 2));
}

void Camera::orbit(glm::vec2 drag, float wheel) {
  yaw -= 3 * drag.x;
  pitch = std::clamp(pitch + 3 * drag.y, -1.55F, 1.55F);
  distance = std::clamp(distance * std::pow(0.9F, wheel), 1e-2F, 1e4F);
}

}  // namespace app
