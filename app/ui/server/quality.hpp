#pragma once

#include <chrono>

namespace app::ui {

struct Quality {
  /// The picture is sent at its size divided by this.
  unsigned divisor;
  int jpeg_quality;
  /// This is about how large a frame is, beside those of the other qualities.
  double cost;
};

/// Chooses the best quality at which a moving picture fits the link.
class QualityControl {
 public:
  [[nodiscard]] const Quality& current() const;
  /// A frame of the current quality had `bytes`, and there is room for `allowed`.
  void adjust(std::size_t bytes, std::size_t allowed, std::chrono::steady_clock::time_point now);

 private:
  std::size_t level_ = 3;
  std::chrono::steady_clock::time_point may_rise_at_;
};

}  // namespace app::ui
