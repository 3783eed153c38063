#pragma once

#include <memory>

#include "data/array.hpp"
#include "ui/server/quality.hpp"

namespace app::ui {

/// This is the whole window, as height × width × 4 bytes.
using WindowFrame = std::shared_ptr<const Array>;

struct Region {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t width = 0;
  std::size_t height = 0;
};

/// A PNG or JPEG file that the page stretches over a region.
struct Patch {
  Region region;
  std::string file;
};

std::size_t bytes_of(const std::vector<Patch>& patches);

/// Remembers what one page shows, and encodes what it lacks on all cores. What moves becomes JPEG,
/// and what has come to rest is sent once more as PNG.
class FrameEncoder {
 public:
  using Clock = std::chrono::steady_clock;

  /// Returns what differs from the previous frame, in about `allowed` bytes once the quality has
  /// had a few frames to adapt.
  std::vector<Patch> encode_changes(WindowFrame frame, std::size_t allowed, Clock::time_point now);
  /// Returns exact patches for some of what has rested, in about `allowed` bytes.
  std::vector<Patch> encode_rested(std::size_t allowed, Clock::time_point now);

  /// Returns when encode_rested() will have something, or nothing if the page is exact.
  [[nodiscard]] std::optional<Clock::time_point> rests_at() const;
  /// Returns the last frame that it was given.
  [[nodiscard]] const WindowFrame& frame() const { return frame_; }
  [[nodiscard]] const Quality& quality() const { return quality_.current(); }

 private:
  [[nodiscard]] std::vector<Region> changed_regions(const Array* before) const;
  /// Returns the pixels of the cells from `first` to `last` in a row.
  [[nodiscard]] Region region_of(std::size_t row, std::size_t first, std::size_t last) const;
  void mark(const std::vector<Region>& regions, std::optional<Clock::time_point> rests_at);

  WindowFrame frame_;
  QualityControl quality_;
  /// The frame is a grid of cells. Each one that the page has only as JPEG holds the time at which
  /// it will count as resting.
  std::vector<std::optional<Clock::time_point>> cells_;
  std::size_t columns_ = 0;
};

}  // namespace app::ui
