#include "scenes/user/description.hpp"

namespace app::folder {

std::function<void(const Camera&, Frame&)> add_picture(const Description& description,
                                                       Extent viewport, Plan& plan) {
  const std::optional<ResourceId> image = description.image;
  const std::optional<ResourceId> points = description.points;
  if (image && !points && plan.resources[*image].format == rgba8) {
    plan.display = *image;
    return [](const Camera& /*camera*/, Frame& /*frame*/) {};
  }

  const ArrayShape shape =
      image && !points ? plan.resources[*image].shape : ArrayShape{viewport.height, viewport.width};
  plan.display = plan.add(Resource{"tandem_picture", Kind::image, rgba8, shape});
  Pass compose{.label = "tandem_compose",
               .constants = {{"IMAGE_CHANNELS", image ? plan.resources[*image].format.channels : 0},
                             {"WITH_POINTS", points.has_value()}}};
  if (image) compose.bindings.push_back({"picture", *image});

  std::optional<DrawingId> sprites;
  unsigned count = 0;
  if (points) {
    const ResourceId light = plan.add(Resource{"tandem_light", Kind::image, rgba16f, shape});
    compose.bindings.push_back({"light", light});
    count = static_cast<unsigned>(element_count(plan.resources[*points].shape));
    Pass pass{
        .label = "tandem_points",
        .constants = {{"WITH_COLOURS", description.colours.has_value()}},
        .bindings = {{"points", *points}},
        .arguments = {
            {"view_projection", ArgumentType::mat4}, {"focal_length"}, {"width"}, {"height"}}};
    if (description.colours) pass.bindings.push_back({"colours", *description.colours});
    sprites = plan.add(Drawing{std::move(pass), Primitive::points, "shaders/folder/point.vert",
                               "shaders/galaxy/sprite.frag", light, true, Blend::add});
  }
  const DrawingId composed =
      plan.add(Drawing{std::move(compose), Primitive::triangles, "shaders/fluid/stretch.vert",
                       "shaders/folder/compose.frag", plan.display});

  return [=](const Camera& camera, Frame& frame) {
    if (sprites) {
      frame.draw(*sprites, count,
                 {camera.view_projection(viewport), camera.focal_length(viewport),
                  static_cast<float>(viewport.width), static_cast<float>(viewport.height)});
    }
    frame.draw(composed, 3);
  };
}

}  // namespace app::folder
