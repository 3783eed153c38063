#include "plan/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

#include "support/errors.hpp"

namespace app {
namespace {

constexpr float nearest_zoom = 1e-3F;
constexpr float farthest_zoom = 1e12F;

}  // namespace

glm::vec3 Camera::eye() const { return target - distance * axes()[2]; }

glm::mat3 Camera::axes() const {
  const glm::vec3 right(std::cos(yaw), 0, -std::sin(yaw));
  const glm::vec3 forward =
      -glm::vec3(std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw));
  return {right, glm::cross(forward, right), forward};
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
  // The wheel's range grows to include a distance that a scene has given.
  distance = std::clamp(distance * std::pow(0.9F, wheel), std::min(distance, nearest_zoom),
                        std::max(distance, flat ? 2 * framing_distance : farthest_zoom));
}

void Camera::pan(glm::vec2 drag) {
  const float view_height = 2 * distance * std::tan(field_of_view / 2);
  target -= axes() * glm::vec3(drag * static_cast<float>(tiles.y) * view_height, 0);
  center -= drag / zoom();
}

void Camera::zoom_at(glm::vec2 cursor, float aspect, float wheel) {
  const glm::vec2 grid(tiles);
  const glm::vec2 from_tile_center =
      (glm::fract(cursor * grid) - 0.5F) / grid * glm::vec2(aspect, 1);
  center += from_tile_center / zoom();
  orbit({}, wheel);
  center -= from_tile_center / zoom();
}

Camera with_view(Camera camera, std::string_view text) {
  // Straight up or down, the view would have no horizon.
  constexpr double max_pitch = 1.57;
  constexpr double max_yaw = 1e6;
  constexpr double min_distance = 1e-6;
  constexpr double max_distance = 1e12;
  std::string_view rest = text;
  const auto next = [&](double least, double most, bool last) {
    const std::string_view digits = last ? rest : rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || end != digits.end() || std::isnan(value) || value < least ||
        value > most) {
      throw InputError(
          std::format("--camera must be YAW,PITCH,DISTANCE, with angles in radians, a pitch from "
                      "-{0} to {0} and a distance from {1} to {2}, not '{3}'",
                      max_pitch, min_distance, max_distance, text));
    }
    return static_cast<float>(value);
  };
  camera.yaw = next(-max_yaw, max_yaw, false);
  camera.pitch = next(-max_pitch, max_pitch, false);
  camera.distance = next(min_distance, max_distance, true);
  camera.absolute_distance = true;
  return camera;
}

}  // namespace app
