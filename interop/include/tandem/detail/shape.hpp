#pragma once

// How an array's shape is shown. The viewer's client checks shapes by the program's own rules.

#include <tandem/array_view.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace tandem::detail {

using Shape = std::vector<std::size_t>;

std::size_t element_count(const Shape& shape);

/// Returns the shape as NumPy prints it: "(3, 4)".
std::string to_string(const Shape& shape);

/// These are in the order of ViewKind.
inline constexpr std::array<std::string_view, 5> kind_names{"image", "volume", "points", "mesh",
                                                            "plot"};

/// What the axes of an array mean.
struct Reading {
  ViewKind kind = ViewKind::image;
  /// The axes without the channels: (H, W), or (N, H, W) for a grid of images, (D, H, W) for a
  /// volume, and (N) for the others.
  Shape shape;
  unsigned channels = 1;
  /// Each channel is a whole plane, as in (C, H, W).
  bool planar = false;

  /// Returns words such as "a grid of 8 RGB images".
  [[nodiscard]] std::string description() const;
};

/// Reads a shape by its usual meaning, or as `kind`. Throws an Error that lists the shapes
/// which would do.
Reading read_shape(const Shape& shape, std::optional<ViewKind> kind = {});

}  // namespace tandem::detail
