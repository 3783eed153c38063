#include "scenes/builtin/lens/subject.hpp"

#include <format>
#include <numbers>

namespace app::lens {
namespace {

using enum ArgumentType;

constexpr unsigned knot_rings = 192;
constexpr unsigned knot_sides = 20;
constexpr unsigned sparks = 900;
constexpr unsigned steps_per_loop = 3600;

}  // namespace

decltype(Plan::record) add_subject(Plan& plan, ResourceId target) {
  const auto drawing = [&](Primitive primitive, Depth depth, const Pass& pass) {
    return plan.add(Drawing{.pass = pass,
                            .primitive = primitive,
                            .vertex = std::format("shaders/lens/{}.vert", pass.label),
                            .fragment = std::format("shaders/lens/{}.frag", pass.label),
                            .target = target,
                            .clear = pass.label == "backdrop",
                            .blend = primitive == Primitive::points ? Blend::add : Blend::none,
                            .depth = depth});
  };
  const DrawingId backdrop = drawing(Primitive::triangles, Depth::ignore, {.label = "backdrop"});
  const DrawingId knot =
      drawing(Primitive::triangles, Depth::test_and_write,
              {.label = "knot",
               .constants = {{"RINGS", knot_rings}, {"SIDES", knot_sides}},
               .arguments = {{"view_projection", mat4}, {"phase"}, {"eye", vec3}}});
  const DrawingId spark = drawing(
      Primitive::points, Depth::ignore,
      {.label = "spark",
       .arguments = {
           {"view_projection", mat4}, {"phase"}, {"width"}, {"height"}, {"far_side", i32}}});

  const Extent size = plan.resources[target].extent();
  return [=](const FrameInput& input, Frame& frame) {
    const glm::mat4 view_projection = input.camera.view_projection(size);

    const float phase = static_cast<float>(input.shown_step() % steps_per_loop) *
                        (2 * std::numbers::pi_v<float> / steps_per_loop);
    const auto draw_sparks = [&](int far_side) {
      frame.draw(spark, sparks,
                 {view_projection, phase, static_cast<float>(size.width),
                  static_cast<float>(size.height), far_side});
    };
    // Sprites have no depth test, so the order of the draws hides those behind the knot.
    frame.draw(backdrop, 3);
    draw_sparks(1);
    frame.draw(knot, 6 * knot_rings * knot_sides, {view_projection, phase, input.camera.eye()});
    draw_sparks(0);
  };
}

}  // namespace app::lens
