#include "scenes/builtin/galaxy/sprites.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace app::galaxy {
namespace {

/// Fits loaded bodies into the first view, unless they suit it as they are. The graphics API draws
/// before any kernel runs, so this uses the file rather than bounds from the GPU.
Staging placement_of(const Array& bodies) {
  const std::size_t stride = bodies.shape[0] / 4096 + 1;
  const auto quantile = [&](double share, const auto& value_of) {
    std::vector<float> values;
    for (std::size_t i = 0; i < bodies.shape[0]; i += stride | 1U)
      values.push_back(
          value_of(glm::vec3(bodies.at(4 * i), bodies.at(4 * i + 1), bodies.at(4 * i + 2))));
    const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
  };
  glm::vec3 center;
  for (int axis = 0; axis < 3; ++axis) {
    const auto coordinate = [=](glm::vec3 body) { return body[axis]; };
    center[axis] = (quantile(0.1, coordinate) + quantile(0.9, coordinate)) / 2;
  }
  const float radius = quantile(0.9, [&](glm::vec3 body) { return glm::distance(body, center); });
  const bool suits = radius > 0 ? glm::length(center) < 1.5F && radius > 1 && radius < 5
                                : glm::length(center) < 2.3F;
  if (suits) return {};
  return {center, radius > 0 ? 2.1F / radius : 1, first_camera.target};
}

}  // namespace

Staging staging_of(const Setup& setup) {
  const auto loaded = setup.loaded.find("position");
  Staging staging = loaded == setup.loaded.end() ? Staging{} : placement_of(loaded->second);
  staging.body_light = 1.0F / static_cast<float>(std::max(setup.parameters.count("bodies"), 1024U));
  staging.sprite_scale = std::pow(65536 * staging.body_light, 0.3F);
  return staging;
}

std::function<void(const Camera&, Frame&)> add_sprites(Plan& plan, const Setup& setup,
                                                       ResourceId position, ResourceId look,
                                                       ResourceId light) {
  using enum ArgumentType;
  // Wide sprites are smooth, so they are drawn into an image with a sixth of the width and height.
  const Extent full = setup.viewport;
  const Extent coarse{divide_up(full.width, 6), divide_up(full.height, 6)};
  const ResourceId wide_light =
      plan.add(Resource{"wide_light", Kind::image, rgba16f, {coarse.height, coarse.width}});
  const auto sprites = [&](const char* label, bool wide) {
    return plan.add(Drawing{.pass = {.label = label,
                                     .constants = {{"WIDE", wide}},
                                     .bindings = {{"position", position}, {"look", look}},
                                     .arguments = {{"view_projection", mat4},
                                                   {"center", vec3},
                                                   {"scale"},
                                                   {"focal_length"},
                                                   {"body_light"},
                                                   {"sprite_scale"},
                                                   {"shrink"},
                                                   {"width"},
                                                   {"height"}}},
                            .primitive = Primitive::points,
                            .vertex = "shaders/galaxy/sprite.vert",
                            .fragment = "shaders/galaxy/sprite.frag",
                            .target = wide ? wide_light : light,
                            .clear = wide,
                            .blend = Blend::add});
  };
  const DrawingId wide = sprites("wide_sprites", true);
  const DrawingId enlarge =
      plan.add(Drawing{.pass = {.label = "enlarge", .bindings = {{"picture", wide_light}}},
                       .vertex = "shaders/fluid/stretch.vert",
                       .fragment = "shaders/galaxy/enlarge.frag",
                       .target = light,
                       .clear = false});
  const DrawingId narrow = sprites("sprites", false);

  const unsigned bodies = setup.parameters.count("bodies");
  const Staging staging = staging_of(setup);
  return [=](const Camera& given, Frame& frame) {
    const Camera camera = staging.adapted(given);
    const auto draw = [&](DrawingId id, Extent target) {
      const glm::vec2 size(target.width, target.height);
      frame.draw(id, bodies,
                 {camera.view_projection(full), staging.center, staging.scale,
                  camera.focal_length(full), staging.body_light, staging.sprite_scale,
                  size.y / static_cast<float>(full.height), size.x, size.y});
    };
    draw(wide, coarse);
    frame.draw(enlarge, 3);
    draw(narrow, full);
  };
}

}  // namespace app::galaxy
