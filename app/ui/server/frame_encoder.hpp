#pragma once

#include "ui/server/patch.hpp"

namespace app::ui {

/// Remembers what one page shows, and encodes what it lacks. The picture goes as JPEG where it
/// moves, and once more as PNG where it has come to rest. The panels always go as PNG.
class FrameEncoder {
 public:
  using Clock = std::chrono::steady_clock;

  /// Returns patches that bring the page closer to the frame. They have about `allowed` bytes, once
  /// the quality has had a few frames to adapt.
  std::vector<Patch> encode(SharedFrame frame, std::size_t allowed, Clock::time_point now);
  /// Returns when encode() has more to do for the frame, or nothing if the page shows exactly that.
  [[nodiscard]] std::optional<Clock::time_point> due(const SharedFrame& frame) const;

  /// Returns the last frame that it was given.
  [[nodiscard]] const SharedFrame& frame() const { return frame_; }
  [[nodiscard]] const Quality& quality() const { return quality_.current(); }

 private:
  std::vector<Patch> encode_picture(const WindowFrame* before, std::size_t allowed,
                                    Clock::time_point now);
  std::vector<Patch> encode_panels();
  std::vector<Patch> encode_rested(std::size_t allowed, Clock::time_point now);
  void mark(const std::vector<Region>& spans, std::optional<Clock::time_point> rests_at);

  /// The page has the picture of the first, and the panels of the second.
  SharedFrame frame_;
  SharedFrame panels_;
  /// These are the bytes that the panels have taken beyond their share of the link.
  std::size_t panels_debt_ = 0;
  QualityControl quality_;
  /// The picture is a grid of cells. Each one that the page has only as JPEG holds the time at
  /// which it will count as resting.
  std::vector<std::optional<Clock::time_point>> cells_;
};

}  // namespace app::ui
