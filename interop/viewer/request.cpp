#include "request.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

using detail::fail;
using detail::Shape;
using detail::to_string;
using enum ErrorCode;

std::optional<ViewKind> kind_of(const ShowOptions& options) {
  using enum ViewKind;
  const std::optional<ViewKind> kind = options.kind;
  if (options.faces && kind.value_or(mesh) != mesh)
    fail(invalid_argument, "only a mesh has faces; leave out the kind, or the faces");
  if (options.colors && kind.value_or(points) != points && kind != mesh)
    fail(invalid_argument, "only points and meshes have colors; pass a color map instead");
  if (options.faces) return mesh;
  return options.colors ? kind.value_or(points) : kind;
}

/// Returns the shape with one row for each position.
Shape color_rows(const Shape& shape, std::size_t positions) {
  const std::size_t count = detail::element_count(shape);
  if (count == positions) return {positions, 1};
  const std::size_t channels = shape.empty() ? 1 : shape.back();
  if ((channels == 3 || channels == 4) && count == positions * channels)
    return {positions, channels};
  fail(invalid_argument,
       "its shape {0} does not suit {1} positions; pass ({1},), ({1}, 3) or ({1}, 4)",
       to_string(shape), positions);
}

Shape face_rows(const Shape& shape) {
  if (shape.size() < 2 || (shape.back() != 2 && shape.back() != 3)) {
    fail(invalid_argument, "its shape is {}; pass (M, 3) for triangles, or (M, 2) for lines",
         to_string(shape));
  }
  return {detail::element_count(shape) / shape.back(), shape.back()};
}

/// Returns the array with its axes in reverse order.
ArrayView transposed(ArrayView array) {
  if (array.strides.empty()) array.strides = packed_strides(array);
  std::ranges::reverse(array.shape);
  std::ranges::reverse(array.strides);
  return array;
}

/// `check_shape` returns the shape that the viewer is told.
void add(Request& request, protocol::Part part, const ArrayView& array, auto check_shape) try {
  const Source& source = request.sources[part].emplace(array, part);
  const Shape& shape = check_shape(source.shape);
  protocol::PartInfo& info = request.contents.parts[part];
  info = {.present = true,
          .type = source.gather().to,
          .original_type = array.type,
          .axes = static_cast<std::uint32_t>(shape.size())};
  std::ranges::copy(shape, info.shape.begin());
} catch (const Error& error) {
  if (error.code() != invalid_argument) throw;
  constexpr std::array roles{"the array", "the array of colors for", "the array of faces for"};
  fail(invalid_argument, "cannot show {} '{}': {}", roles[part], request.name.data(), error.what());
}

void check_color_map(const std::string& name, std::span<const std::string> known) {
  if (name.empty() || std::ranges::find(known, name) != known.end()) return;
  std::string list;
  for (const std::string& each : known) list += (list.empty() ? "" : ", ") + each;
  fail(invalid_argument, "there is no color map '{}'; pass one of {}", name, list);
}

}  // namespace

protocol::Name to_name(std::string_view text, std::string_view what) {
  protocol::Name name{};
  if (text.empty() || text.size() >= name.size() || text.find('\0') != std::string_view::npos)
    fail(invalid_argument, "{} needs 1 to {} bytes, none of them zero", what, name.size() - 1);
  std::ranges::copy(text, name.begin());
  return name;
}

Request make_request(const ArrayView& array, const ShowOptions& options,
                     std::span<const std::string> color_maps) {
  Request request{.name = to_name(options.name),
                  .contents = {.kind = kind_of(options), .range = options.range}};
  if (const auto& range = options.range) {
    const auto [low, high] = *range;
    if (!std::isfinite(high - low) || high == low)
      fail(invalid_argument, "the range needs a finite low and high that differ");
  }
  check_color_map(options.color_map, color_maps);
  if (!options.color_map.empty()) request.contents.color_map = to_name(options.color_map);
  if (!options.camera.empty()) request.contents.camera = to_name(options.camera, "a camera's name");

  detail::Reading reading{.shape = {0}};
  add(request, protocol::values, array, [&](const Shape& shape) {
    // A cloud that has lost its last point is no mistake.
    if (detail::element_count(shape) != 0)
      reading = detail::read_shape(shape, request.contents.kind);
    return shape;
  });
  // Positions are drawn from rows, and (3, N) has them in columns.
  const bool in_columns =
      reading.planar && (reading.kind == ViewKind::points || reading.kind == ViewKind::mesh);
  if (in_columns) add(request, protocol::values, transposed(array), std::identity{});
  if (const std::optional<ArrayView>& colors = options.colors) {
    const std::size_t positions = reading.shape.front();
    const auto rows = [&](const Shape& shape) { return color_rows(shape, positions); };
    const bool alike = in_columns && colors->shape.size() == 2 && colors->shape[0] <= 4 &&
                       std::cmp_equal(colors->shape[1], positions);
    add(request, protocol::colors, alike ? transposed(*colors) : *colors, rows);
  }
  if (options.faces) add(request, protocol::faces, *options.faces, face_rows);
  return request;
}

Request make_request(const void* pixels, ElementType type, int channels, const Picture& picture) {
  constexpr int longest_side = 32768;
  if (pixels == nullptr || picture.width <= 0 || picture.height <= 0)
    fail(invalid_argument, "show() needs pixels, and a width and height above 0");
  if (std::max(picture.width, picture.height) > longest_side) {
    fail(invalid_argument,
         "a {}x{} picture is too large: show a part of at most {} a side, using its pitch",
         picture.width, picture.height, longest_side);
  }
  const bool is_float = type == ElementType::float32;
  const std::int64_t size = is_float ? 4 : 1;
  const std::int64_t row = size * channels * picture.width;
  if (picture.pitch != 0 && std::cmp_less(picture.pitch, row)) {
    fail(invalid_argument,
         "a pitch of {} is less than a row's {} bytes: give it in bytes, not pixels", picture.pitch,
         row);
  }
  ArrayView array(pixels, type, {picture.height, picture.width}, picture.stream);
  array.strides = {picture.pitch != 0 ? static_cast<std::int64_t>(picture.pitch) : row,
                   size * channels};
  if (channels > 1) {
    array.shape.push_back(channels);
    array.strides.push_back(size);
  }
  static const std::array<std::string, 3> color_maps{"thermal", "gray", "diverging"};
  Request request =
      make_request(array,
                   {.name = "picture",
                    .kind = ViewKind::image,
                    .range = {{picture.low, picture.high}},
                    .color_map = color_maps.at(static_cast<std::size_t>(picture.color_map))},
                   color_maps);
  if (!is_float) request.contents.range = {0, 255};
  request.contents.is_picture = true;
  return request;
}

}  // namespace tandem::viewer
