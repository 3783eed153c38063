#include <tandem/detail/shape.hpp>

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"

namespace tandem::detail {
namespace {

using enum ViewKind;

bool counts_colors(std::size_t extent) { return extent == 1 || extent == 3 || extent == 4; }

/// Returns the reading in which the axis with the given index counts the channels.
Reading with_channels(ViewKind kind, Shape shape, std::size_t axis) {
  const auto channels = static_cast<unsigned>(shape[axis]);
  const bool planar = axis + 1 != shape.size() && channels > 1;
  shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
  if (kind != image) shape = {element_count(shape)};
  return {kind, shape, channels, planar};
}

std::optional<Reading> usual_reading(const Shape& shape) {
  const std::size_t axes = shape.size();
  if (axes < 2) return Reading{plot, {element_count(shape)}};
  if (axes == 2 && shape[0] > 4 && (shape[1] == 2 || shape[1] == 3))
    return with_channels(points, shape, 1);
  if (axes == 2) return Reading{image, shape};
  if (axes == 3 && counts_colors(shape[2])) return with_channels(image, shape, 2);
  if (axes == 3)
    return counts_colors(shape[0]) ? with_channels(image, shape, 0) : Reading{volume, shape};
  if (axes == 4 && counts_colors(shape[1])) return with_channels(image, shape, 1);
  if (axes == 4 && counts_colors(shape[3])) return with_channels(image, shape, 3);
  return std::nullopt;
}

std::optional<Reading> reading_as(ViewKind kind, const Shape& shape) {
  if (const auto usual = usual_reading(shape); usual && usual->kind == kind) return usual;
  const std::size_t axes = shape.size();
  if (kind == volume) return axes == 3 ? std::optional(Reading{volume, shape}) : std::nullopt;
  if (kind == image) {
    if (axes < 2) return Reading{image, {1, element_count(shape)}};
    if (axes > 2 && axes < 5 && shape.back() == 2) return with_channels(image, shape, axes - 1);
    return axes < 4 ? std::optional(Reading{image, shape}) : std::nullopt;
  }
  if (kind == plot) {
    if (axes == 2 && shape[1] <= 4 && shape[1] <= shape[0]) return with_channels(plot, shape, 1);
    return axes == 2 && shape[0] <= 4 ? with_channels(plot, shape, 0)
                                      : Reading{plot, {element_count(shape)}};
  }
  // Further columns hold a color or a value for each point.
  constexpr std::size_t most_columns = 16;
  if (axes == 2 && shape[1] > 4 && (shape[0] == 2 || shape[0] == 3))
    return with_channels(kind, shape, 0);
  if (axes >= 1 && shape.back() >= 2 && shape.back() <= most_columns)
    return with_channels(kind, shape, axes - 1);
  return std::nullopt;
}

}  // namespace

std::size_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

std::string to_string(const Shape& shape) {
  std::string text;
  for (const std::size_t extent : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

std::string Reading::description() const {
  if (kind == volume) return "a volume";
  if (kind == mesh) return "a mesh";
  if (kind == points) return channels == 2 ? "2D points" : "points";
  if (kind == plot) return channels == 1 ? "a plot" : std::format("a plot of {} lines", channels);
  constexpr std::array singular{"a field", "a field of vector lengths", "an RGB image",
                                "an RGBA image"};
  constexpr std::array plural{"fields", "fields of vector lengths", "RGB images", "RGBA images"};
  return shape.size() == 2 ? singular.at(channels - 1)
                           : std::format("a grid of {} {}", shape[0], plural.at(channels - 1));
}

Reading read_shape(const Shape& shape, std::optional<ViewKind> kind) {
  if (element_count(shape) == 0)
    fail(ErrorCode::invalid_argument, "its shape {} is empty", to_string(shape));
  // Axes of one element, such as that of a batch, are dropped until a reading fits.
  for (Shape axes = shape;;) {
    if (const auto reading = kind ? reading_as(*kind, axes) : usual_reading(axes)) return *reading;
    const auto single = std::ranges::find(axes, 1U);
    if (single == axes.end()) break;
    axes.erase(single);
  }
  const std::string_view expected =
      !kind || kind == image ? "(H, W), (D, H, W), or one or more images of 1, 3 or 4 channels"
      : kind == volume       ? "(D, H, W)"
                             : "(N, 2) or (N, 3)";
  fail(ErrorCode::invalid_argument, "its shape {} cannot be shown{}; expected {}{}",
       to_string(shape),
       kind ? std::format(" as {}", kind_names.at(static_cast<std::size_t>(*kind))) : "",
       kind ? "" : "(N,), ", expected);
}

}  // namespace tandem::detail
