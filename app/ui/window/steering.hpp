#pragma once

#include "plan/scene.hpp"

namespace app::ui {

/// Orbits, pans and zooms as the mouse asks, over a picture of this size. A double click brings
/// back `first`. Returns whether the camera has changed.
inline bool steer(Camera& camera, const Camera& first, const Pointer& pointer, Extent picture) {
  const Camera before = camera;
  const glm::vec2 aspect(static_cast<float>(picture.width) / static_cast<float>(picture.height), 1);
  const glm::vec2 pan = pointer.pan + (camera.flat ? pointer.drag : glm::vec2(0));
  if (!camera.flat && pointer.drag != glm::vec2(0)) camera.orbit(pointer.drag * aspect, 0);
  if (pan != glm::vec2(0)) camera.pan(pan * aspect);
  if (pointer.wheel != 0) camera.zoom_at(pointer.position, aspect.x, pointer.wheel);
  if (pointer.double_clicked) camera = first;
  return camera != before;
}

}  // namespace app::ui
