#pragma once

// Devices draw in float32, so float64 positions far from zero, such as a map's, are moved near it.

#include "scenes/live/view.hpp"

namespace app::live {

/// Returns the array that the first few positions would fill, if they are doubles.
std::optional<Array> make_sample(const Description& description);

/// Returns the point to subtract from positions like these, or none. It keeps `last` if that still
/// serves, so that a cloud which moves is seen to move.
std::vector<double> choose_origin(const Array& sample, const std::vector<double>& last);

/// `positions` has as many numbers in a row as `origin`.
void subtract_origin(std::span<double> positions, const std::vector<double>& origin);

}  // namespace app::live
