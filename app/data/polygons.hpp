#pragma once

#include "data/array.hpp"

namespace app {

/// Polygons as indices of vertices.
struct Polygons {
  /// The corners of one polygon after another, as i32 or u32.
  Array corners;
  /// Where each polygon's corners end. This is empty if `corners` has a row for each polygon.
  std::vector<std::size_t> ends;
};

/// Throws an InputError unless each of the integers is below `vertices` and not negative.
void require_valid_indices(const Array& indices, std::size_t vertices);

/// Returns an array of shape (triangles, 3) that covers the polygons, concave ones too. Each has at
/// least three corners, which must be rows of `positions`.
Array triangulate(Polygons polygons, const Array& positions);

}  // namespace app
