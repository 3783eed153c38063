#include <glm/glm.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "scenes/draws/space.hpp"

namespace app::draws {
namespace {

constexpr unsigned block = 256;

/// The host's part of the camera. See kernels/draw/make_camera.kernel.
struct Lens {
  glm::vec3 target;
  glm::vec3 right;
  glm::vec3 forward;
  float distance;
  float focal_length;
  float center_x;
  float center_y;
  /// The data are scaled to this radius. If it is 0, they keep their size.
  float framed_radius = 0;
};

Lens lens_for(const Camera& camera, const Layout& layout, bool framed, bool flat, bool z_up,
              const std::optional<FieldPlacement>& field) {
  const glm::vec2 size = layout.content.size();
  const float focal = camera.focal_length({1, layout.content.threads().y});
  Lens lens{camera.target, camera.axes()[0], camera.axes()[2], camera.distance,
            focal,         size.x / 2,       size.y / 2};
  if (flat) lens.right = {1, 0, 0};
  if (flat && field) {
    lens.target = {field->cell_at(camera, layout.content.center()), 0};
    lens.forward = {0, 0, 1};
    lens.distance = focal * static_cast<float>(field->pixel_size(camera).y);
  } else if (flat) {
    const glm::vec2 shift =
        layout.unzoomed(camera, layout.content.center()) - layout.content.center();
    lens.target = glm::vec3(shift.x, -shift.y, 0) * Camera::framing_distance / focal;
    lens.forward = {0, 0, -1};
    lens.framed_radius = 0.44F * size.y * Camera::framing_distance / focal;
  } else {
    // A color bar moves the center of the view only as far as the data need.
    const float half_side = std::min(size.x, size.y) / 2;
    lens.center_x = std::min(static_cast<float>(layout.tile.width) / 2, size.x - half_side);
    if (framed && !camera.absolute_distance)
      lens.framed_radius =
          0.96F * Camera::framing_distance * std::sin(std::atan(half_side / focal));
    for (glm::vec3* vector : {&lens.target, &lens.right, &lens.forward}) {
      if (z_up) *vector = {vector->x, -vector->z, vector->y};
    }
  }
  return lens;
}

struct Source {
  Values positions;
  Number radius;
  bool radius_in_w = false;

  [[nodiscard]] unsigned count() const {
    return static_cast<unsigned>(element_count(positions.shape));
  }
  /// Each block samples 1,024 positions.
  [[nodiscard]] unsigned blocks() const { return std::min(divide_up(count(), 4 * block), 64U); }
};

}  // namespace

void add_camera(Space& space, const View& view, const std::optional<FieldPlacement>& field) {
  Canvas& canvas = space.canvas;
  std::vector<Source> sources;
  std::array box{glm::vec3(FLT_MAX), glm::vec3(-FLT_MAX)};
  for (const Item& item : view.items) {
    if (const auto* points = std::get_if<Points>(&item)) {
      if (points->sprites && !view.framed) continue;
      sources.push_back(
          {positions_of(canvas.plan, points->positions), points->radius, points->radius_in_w});
    } else if (const auto* mesh = std::get_if<Mesh>(&item)) {
      sources.push_back({positions_of(canvas.plan, mesh->positions)});
    } else if (const auto* volume = std::get_if<Volume>(&item)) {
      const auto [low, high] = box_of(canvas.plan, *volume);
      box = {glm::min(box[0], low), glm::max(box[1], high)};
    }
  }

  unsigned part_count = 0;
  for (const Source& source : sources) part_count += source.blocks();
  const ResourceId parts = canvas.add_resource("parts", rgba32f, {std::max(part_count, 1U), 3});
  for (unsigned first = 0; const Source& source : sources) {
    PassBuilder pass("bounds");
    bind_values(canvas.plan, pass, "drawn_positions", source.positions);
    pass.constant("RADIUS_IN_W", source.radius_in_w)
        .bind("parts", parts, Use::write)
        .argument("count", source.count())
        .argument("first_part", std::exchange(first, first + source.blocks()))
        .argument("radius", source.radius, 0);
    canvas.run(pass, {source.blocks() * block}, {block});
  }

  const ResourceId followed = canvas.add_resource("bounds", rgba32f, {1});
  canvas.plan.resources[followed].role = Role::internal;
  space.camera_rows = canvas.add_resource("camera", rgba32f, {9});
  const auto patch_count =
      static_cast<unsigned>(grid_covering(canvas.layout.content.threads(), {32, 32}).volume());
  space.used_patches = canvas.add_resource("used_patches", one_uint, {1 + patch_count});
  const auto lens = [field, layout = canvas.layout, framed = view.framed, flat = space.flat,
                     z_up = view.z_up](auto member) {
    return [=](const FrameInput& input) {
      return lens_for(input.camera, layout, framed, flat, z_up.at(input, 0) != 0, field).*member;
    };
  };
  const glm::vec2 size = canvas.layout.content.size();
  // Each vec3 is followed by a scalar, which would otherwise be padding.
  PassBuilder pass("make_camera");
  pass.constant("FRAMED", view.framed && !(space.flat && field))
      .constant("HAS_MESH", std::ranges::any_of(view.items,
                                                [](const Item& item) {
                                                  return std::holds_alternative<Mesh>(item);
                                                }))
      .bind("parts", parts)
      .bind("followed", followed, Use::read_write)
      .bind("camera_rows", space.camera_rows, Use::write)
      .bind("used_patches", space.used_patches, Use::write)
      .argument("box_low", box[0])
      .argument("part_count", part_count)
      .argument("box_high", box[1])
      .argument("flat_aspect", space.flat ? size.x / size.y : 0.0F)
      .argument("target", lens(&Lens::target))
      .argument("eye_distance", lens(&Lens::distance))
      .argument("right", lens(&Lens::right))
      .argument("focal_length", lens(&Lens::focal_length))
      .argument("forward", lens(&Lens::forward))
      .argument("framed_radius", lens(&Lens::framed_radius))
      .argument("center_x", lens(&Lens::center_x))
      .argument("center_y", lens(&Lens::center_y))
      .argument("patch_count", patch_count);
  canvas.run(pass, {64}, {64});
}

}  // namespace app::draws
