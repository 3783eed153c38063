#pragma once

// Devices draw in float32, so these bring other numbers into its range and precision.

#include "scenes/view/scene.hpp"

namespace app::view {

/// Returns the least and the greatest finite value, if there is one.
std::optional<Range> finite_range(const Array& array);

/// Converts doubles to floats. Where that would lose their detail, it first subtracts a round
/// number or divides by a power of ten, and returns words that say so, such as ", minus 1e+09".
std::string narrow_values(Array& values);

/// Does the same for positions, whose last axis counts their coordinates. Integers become floats
/// too.
std::string narrow_positions(Array& positions);

/// Where most of some positions lie.
struct CloudPlace {
  /// Its coordinates are round numbers.
  std::vector<double> center;
  double spread = 0;
  /// This is the center's largest coordinate, without its sign.
  double distance = 0;
};

CloudPlace place_of(const Array& positions);

/// Returns words such as ", minus (500000, 4100000)", or none if all are 0.
std::string describe_offsets(const std::vector<double>& offsets);

/// Returns the magnitudes of complex numbers, whose parts are along the last axis.
Array magnitudes(const Array& complex);

/// Scales RGB colors from 0 to 255, or to 65535, so that they run from 0 to 1.
void normalize_colors(Array& colors);

/// Converts the red, green and blue of RGBA pixels from linear light to sRGB, also above 1.
void encode_srgb(Array& pixels);

}  // namespace app::view
