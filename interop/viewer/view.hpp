#pragma once

#include <algorithm>
#include <cmath>

namespace tandem::viewer {

struct Point {
  double x = 0;
  double y = 0;
};

/// Which part of a picture a window shows. Both count pixels from their top left corner.
class View {
 public:
  void resize(Point window, Point picture) {
    window_ = window;
    picture_ = picture;
  }

  /// Picture pixels to one window pixel. At zoom 1 the whole picture just fits.
  [[nodiscard]] double scale() const {
    return std::max(picture_.x / window_.x, picture_.y / window_.y) / zoom_;
  }

  [[nodiscard]] Point to_picture(Point at) const {
    return {centre_.x * picture_.x + (at.x - window_.x / 2) * scale(),
            centre_.y * picture_.y + (at.y - window_.y / 2) * scale()};
  }

  void pan(Point by) {
    centre_.x -= by.x * scale() / picture_.x;
    centre_.y -= by.y * scale() / picture_.y;
  }

  /// Keeps what is under `cursor` in place.
  void zoom(double notches, Point cursor) {
    const Point from_middle{cursor.x - window_.x / 2, cursor.y - window_.y / 2};
    pan({-from_middle.x, -from_middle.y});
    zoom_ = std::clamp(zoom_ * std::pow(1.25, notches), 1.0 / 16, 16384.0);
    pan(from_middle);
  }

  void reset() {
    zoom_ = 1;
    centre_ = {0.5, 0.5};
  }

 private:
  Point window_{1, 1};
  Point picture_{1, 1};
  double zoom_ = 1;
  Point centre_{0.5, 0.5};  ///< As a fraction, so that it survives a change of picture size.
};

}  // namespace tandem::viewer
