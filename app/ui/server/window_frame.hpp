#pragma once

#include <memory>

#include "data/array.hpp"

namespace app::ui {

struct Region {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t width = 0;
  std::size_t height = 0;

  bool operator==(const Region&) const = default;
};

/// This is the whole window, on the host.
struct WindowFrame {
  /// These are height × width × 4 bytes.
  Array pixels;
  /// This encloses the scene's pictures, and may be empty. Around it there are only panels.
  Region picture;

  [[nodiscard]] std::size_t width() const { return pixels.shape[1]; }
  [[nodiscard]] std::size_t height() const { return pixels.shape[0]; }
};

using SharedFrame = std::shared_ptr<const WindowFrame>;

}  // namespace app::ui
