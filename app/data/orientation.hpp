#pragma once

#include <string_view>

#include "data/array.hpp"

namespace app {

/// Cameras store the sensor's rows, and an EXIF tag from 1 to 8 that says which way is up.
class Orientation {
 public:
  /// `exif` is a JPEG file, or a block that starts with "Exif\0\0". The default is upright.
  explicit Orientation(std::string_view exif);

  /// Both take height × width × channels, as stored.
  [[nodiscard]] ArrayShape upright(ArrayShape stored) const;
  [[nodiscard]] Array upright(Array stored) const;

 private:
  unsigned tag_ = 1;
};

}  // namespace app
