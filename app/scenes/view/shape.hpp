#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "data/array.hpp"

namespace app::view {

/// The ways to show an array. An image of one channel is a field.
enum class ViewKind { image, volume, points, mesh, plot };

/// These are in the order of ViewKind.
inline constexpr std::array<std::string_view, 5> kind_names{"image", "volume", "points", "mesh",
                                                            "plot"};

/// What the axes of an array mean.
struct Reading {
  ViewKind kind = ViewKind::image;
  /// The axes without the channels: (H, W), or (N, H, W) for a grid of images, (D, H, W) for a
  /// volume, and (N) for the others.
  ArrayShape shape;
  unsigned channels = 1;
  /// Each channel is a whole plane, as in (C, H, W).
  bool planar = false;

  /// Returns words such as "a grid of 8 RGB images".
  [[nodiscard]] std::string description() const;
};

/// Reads a shape by its usual meaning, or as `kind`. Throws an InputError that lists the shapes
/// which would do.
Reading read_shape(const ArrayShape& shape, std::optional<ViewKind> kind = {});

}  // namespace app::view
