#include "scenes/draws/field.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

#include "scenes/draws/color_scale.hpp"

namespace app::draws {
namespace {

FieldPlacement place(const Layout& layout, const Field& field, Size3 sides) {
  FieldPlacement placement{layout, sides, field.slice, field.slice.is_set() ? 1 : sides.z};
  const glm::dvec2 one(sides.x, sides.y);
  glm::dvec2 room = layout.content.size();
  // A field beside a color bar gets a margin. Alone, it may fill the picture pixel for pixel.
  if (layout.content.width < layout.tile.width) room -= glm::dvec2(1.5 * layout.em);
  if (placement.slices > 1) {
    const double count = placement.slices;
    const double columns = std::sqrt(count * room.x / room.y * one.y / one.x);
    placement.columns =
        divide_up(placement.slices,
                  static_cast<unsigned>(std::clamp(std::round(count / columns), 1.0, count)));
    placement.gap = 0.04 * std::min(one.x, one.y);
  }
  const glm::dvec2 grid(placement.columns, divide_up(placement.slices, placement.columns));
  const glm::dvec2 whole = grid * (one + placement.gap) - placement.gap;
  const glm::dvec2 filling = whole / room;
  placement.middle = whole / 2.0;
  placement.fixed = field.backdrop;
  // Cells are square, unless that would leave the field too thin to see.
  placement.cells_per_pixel =
      field.backdrop ? filling
                     : glm::min(glm::dvec2(std::max(filling.x, filling.y)), 32.0 * filling);
  return placement;
}

}  // namespace

glm::dvec2 FieldPlacement::cell_at(const Camera& camera, glm::dvec2 pixel) const {
  return middle + ((fixed ? pixel : layout.unzoomed(camera, pixel)) - layout.content.center()) *
                      cells_per_pixel;
}

glm::dvec2 FieldPlacement::pixel_size(const Camera& camera) const {
  return cells_per_pixel / (fixed ? 1.0 : camera.zoom());
}

unsigned FieldPlacement::first_slice(const FrameInput& input) const {
  return static_cast<unsigned>(std::clamp<double>(slice.at(input, 0), 0, sides.z - 1));
}

std::optional<std::size_t> FieldPlacement::element_at(const FrameInput& input,
                                                      glm::dvec2 pixel) const {
  const glm::dvec2 outside =
      glm::abs(pixel - layout.content.center()) - layout.content.size() / 2.0;
  const glm::dvec2 pitch = glm::dvec2(sides.x, sides.y) + gap;
  const glm::dvec2 at = cell_at(input.camera, pixel);
  const glm::dvec2 tile = glm::floor(at / pitch);
  const glm::dvec2 cell = glm::floor(at - tile * pitch);
  const double index = tile.y * columns + tile.x;
  if (std::max(outside.x, outside.y) > 0 || tile.x < 0 || tile.x >= columns || tile.y < 0 ||
      index >= slices || cell.x >= sides.x || cell.y >= sides.y)
    return std::nullopt;
  return static_cast<std::size_t>(cell.x +
                                  sides.x * (cell.y + sides.y * (index + first_slice(input))));
}

bool is_mapped(const Plan& plan, const Field& field) {
  return !field.backdrop && shown_channels(resolve(plan, field.values)) < 3;
}

FieldPlacement add_field(Canvas& canvas, const Field& field) {
  Values values = resolve(canvas.plan, field.values);
  const bool mapped = is_mapped(canvas.plan, field);
  values.magnitude |= mapped && values.channels == 2;
  const bool in_buffer = canvas.plan.resources[values.resource].kind == Kind::buffer;
  const float white = in_buffer && values.scalar == Scalar::u8 ? 255 : 1;
  FieldPlacement placement = place(canvas.layout, field, sides_of(values));

  PassBuilder pass("field");
  bind_cells(canvas.plan, pass, values);
  if (!field.backdrop) {
    pass.bind("color_scale", mapped ? add_color_map(canvas, values, field.scale)
                                    : add_color_scale(canvas, values, field.scale, white));
  }
  const Rect content = canvas.layout.content;
  for (const int axis : {0, 1}) {
    const std::string suffix = axis == 0 ? "_x" : "_y";
    pass.argument("corner" + suffix, [=](const FrameInput& input) {
      return static_cast<float>(placement.cell_at(input.camera, {content.left, content.top})[axis]);
    });
    pass.argument("cover" + suffix, [=](const FrameInput& input) {
      return static_cast<float>(placement.pixel_size(input.camera)[axis]);
    });
  }
  pass.constant("MAPPED", mapped)
      .constant("BACKDROP", field.backdrop)
      .argument("white", white)
      .argument("gap", static_cast<float>(placement.gap))
      .argument("columns", placement.columns)
      .argument("slices", placement.slices)
      .argument("first_slice",
                [=](const FrameInput& input) { return placement.first_slice(input); });
  canvas.paint(pass, content);
  return placement;
}

}  // namespace app::draws
