#include "scenes/builtin/galaxy/splats.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "plan/ready_made.hpp"
#include "scenes/builtin/galaxy/sprites.hpp"

namespace app::galaxy {

std::function<void(const FrameInput&, Frame&)> add_splats(Plan& plan, const Setup& setup,
                                                          ResourceId position, ResourceId look,
                                                          ResourceId light, const Multipole& tree) {
  using enum ArgumentType;
  constexpr unsigned layers = 6;
  const Extent size = setup.viewport;
  std::size_t pixels = 0;
  for (unsigned layer = 0; layer < layers; ++layer)
    pixels += std::size_t{divide_up(size.width, 1U << layer)} * divide_up(size.height, 1U << layer);
  const ResourceId sums =
      plan.add(Resource{"light_sums", Kind::buffer, {Scalar::u32, 4}, {pixels}});

  const auto kernel = [&](const char* name, Size3 block, std::vector<Binding> bindings,
                          std::vector<Argument> arguments) {
    arguments.insert(arguments.begin(), {{"width", i32}, {"height", i32}});
    return plan.add(
        Kernel{.pass = {name, {{"LAYERS", layers}}, std::move(bindings), std::move(arguments)},
               .body = std::format("kernels/galaxy/{}.kernel", name),
               .block = block});
  };
  const auto with_view = [](const Argument& first, const Argument& second, const Argument& third) {
    return std::vector<Argument>{
        {"scale"}, {"focal_length"}, {"center", vec3}, {"nearest"},    {"eye", vec3},
        first,     {"right", vec3},  second,           {"down", vec3}, third};
  };
  const Binding added{
      .name = "light_sums", .resource = sums, .use = Use::read_write, .as_words = true};
  const ElementPass clear = add_clear(plan, sums);
  const KernelId splat = kernel("splat", {256}, {added, {"position", position}, {"look", look}},
                                with_view({"bodies", u32}, {"body_light"}, {"sprite_scale"}));
  const KernelId outline =
      kernel("outline", {32}, {added, {"cells", tree.cells}},
             with_view({"cell_count", u32}, {"first_cell", u32}, {"brightness"}));
  const KernelId merge =
      kernel("merge", {16, 16}, {{"light_sums", sums}, {"light", light, Use::write}}, {});
  plan.kernels[splat].free_axes = 1;
  plan.kernels[merge].free_axes = 2;

  const unsigned bodies = setup.parameters.count("bodies");
  const Staging staging = staging_of(setup);
  const int width = static_cast<int>(size.width);
  const int height = static_cast<int>(size.height);
  return [=](const FrameInput& input, Frame& frame) {
    const Camera camera = staging.adapted(input.camera);
    const auto arguments = [&](ArgumentValue first, ArgumentValue second, ArgumentValue third) {
      return std::vector<ArgumentValue>{width,
                                        height,
                                        staging.scale,
                                        camera.focal_length(size),
                                        staging.center,
                                        camera.distance / 50,
                                        camera.eye(),
                                        first,
                                        camera.axes()[0],
                                        second,
                                        camera.axes()[1],
                                        third};
    };
    clear.record(frame);
    frame.cover(splat, {bodies}, arguments(bodies, staging.body_light, staging.sprite_scale));
    if (const unsigned wanted = input.parameters.count("cells"); wanted != 0) {
      // The root has no box.
      const Level& level = *std::find_if(tree.levels.begin(), tree.levels.end() - 2,
                                         [&](const Level& each) { return each.used <= wanted; });
      const float brightness = std::min(2.5F / std::cbrt(static_cast<float>(level.used)), 1.0F);
      frame.dispatch(outline, {level.used},
                     arguments(tree.cell_count, level.first_cell, brightness));
    }
    frame.cover(merge, {size.width, size.height}, {width, height});
  };
}

}  // namespace app::galaxy
