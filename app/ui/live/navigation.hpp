#pragma once

#include "scenes/live/view.hpp"
#include "ui/panels/panels.hpp"

namespace app::ui {

/// An element of an image.
struct Element {
  std::size_t view = 0;
  std::size_t index = 0;

  bool operator==(const Element&) const = default;
};

/// Gives the mouse to the view that is under it, or in which its drag began.
class Navigation {
 public:
  /// Call it once in each of the window's frames. Returns whether a camera has moved.
  bool follow(const PictureArea& area, const std::vector<live::View>& job_views, Extent picture);

  [[nodiscard]] std::optional<Element> element_under_cursor(
      const Simulation& simulation, const std::vector<live::View>& job_views) const;
  [[nodiscard]] bool is_over_a_view() const { return hovered_.has_value(); }
  /// Returns the view that has been clicked since the last call.
  std::optional<std::size_t> take_clicked() { return std::exchange(clicked_, std::nullopt); }

 private:
  /// This is the middle of the picture's pixel that the cursor is on.
  glm::dvec2 cursor_{0};
  std::optional<std::size_t> hovered_;
  std::optional<std::size_t> dragged_;
  std::optional<std::size_t> clicked_;
  bool drag_pans_ = false;
};

void reset_cameras(const std::vector<live::View>& job_views);

}  // namespace app::ui
