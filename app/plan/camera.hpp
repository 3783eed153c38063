#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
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
  /// The user chose the distance, so it is in the data's own units even where the data are framed.
  bool absolute_distance = false;
  /// Every picture is two-dimensional, so dragging pans instead of orbiting.
  bool flat = false;
  /// The point that two-dimensional pictures are centered on, in picture heights before zooming.
  glm::vec2 center{0};
  /// The columns and rows of equal views that the picture is divided into.
  glm::uvec2 tiles{1};

  /// Framed data fill their view at this distance.
  static constexpr float framing_distance = 4;

  /// Returns the magnification of two-dimensional pictures.
  [[nodiscard]] float zoom() const { return framing_distance / distance; }

  /// Returns the unit vectors that point right, down and forward in the picture, as columns.
  [[nodiscard]] glm::mat3 axes() const;

  [[nodiscard]] glm::vec3 eye() const;

  /// To clip space with depth from 0 to 1 and y down, so that row 0 is the top on both APIs.
  [[nodiscard]] glm::mat4 view_projection(Extent viewport) const;

  /// Returns the height in pixels of one unit, seen from one unit away.
  [[nodiscard]] float focal_length(Extent viewport) const;

  /// `drag` is in picture heights; `wheel` is in notches.
  void orbit(glm::vec2 drag, float wheel);

  /// Moves the view sideways, so that what is shown follows a drag given in picture heights.
  void pan(glm::vec2 drag);

  /// Zooms by some notches of the wheel. Two-dimensional pictures keep their place under `cursor`,
  /// which runs from 0 to 1 across and down a picture of the given aspect ratio.
  void zoom_at(glm::vec2 cursor, float aspect, float wheel);

  bool operator==(const Camera&) const = default;
};

/// Returns `camera` with the view in "YAW,PITCH,DISTANCE". Throws an InputError for other text.
Camera with_view(Camera camera, std::string_view text);

}  // namespace app
