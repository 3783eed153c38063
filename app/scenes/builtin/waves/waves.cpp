#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <numbers>

#include "data/value_range.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

using enum ArgumentType;

// Finer cells would be smaller than pixels, so a larger grid is drawn from a sample of its rows
// and columns.
constexpr unsigned most_cells_drawn = 1024;

/// Within half a turn of 0, where float32 and fast sines stay accurate however long the run.
float time_of(const FrameInput& input) {
  const double time = static_cast<double>(input.shown_step()) * input.parameters["dt"];
  return static_cast<float>(std::remainder(time, 2 * std::numbers::pi));
}

Plan plan_waves(const Setup& setup) {
  const unsigned size = setup.parameters.count("size");
  const Extent viewport = setup.viewport;
  const bool loaded = setup.loaded.contains("vertices");

  Plan plan;
  const ResourceId vertices = plan.add(Resource{.name = "vertices",
                                                .shape = {std::size_t{size} * size},
                                                .role = loaded ? Role::state : Role::output});
  plan.display = plan.add(
      Resource{"image", Kind::image, rgba8, {viewport.height, viewport.width}, Role::output});
  const unsigned block_width = std::min(std::bit_ceil(size), 256U);
  const Size3 block{block_width, 256 / block_width};
  const KernelId waves =
      plan.add(Kernel{.pass = {.label = "waves",
                               .bindings = {{"vertices", vertices, Use::write}},
                               .arguments = {{"size", u32}, {"spacing"}, {"time"}}},
                      .native_cuda = "kernels/waves/waves.cu",
                      .native_glsl = "shaders/waves/waves.comp",
                      .block = block,
                      .workload = true,
                      .free_axes = 2});
  const DrawingId surface = plan.add(Drawing{.pass = {.label = "surface",
                                                      .bindings = {{"vertices", vertices}},
                                                      .arguments = {{"view_projection", mat4},
                                                                    {"eye", vec3},
                                                                    {"size", i32},
                                                                    {"cells", i32},
                                                                    {"width"},
                                                                    {"height"}}},
                                             .vertex = "shaders/waves/surface.vert",
                                             .fragment = "shaders/waves/surface.frag",
                                             .target = plan.display,
                                             .depth = Depth::test_and_write});
  plan.work = {static_cast<double>(plan.resources[vertices].bytes()), "bytes"};

  const unsigned cells = std::min(size - 1, most_cells_drawn);
  plan.record = [=](const FrameInput& input, Frame& frame) {
    if (input.advance || !loaded) {
      frame.cover(waves, {size, size}, {size, 2 / static_cast<float>(size), time_of(input)});
    }

    frame.draw(surface, 6 * cells * cells + 3,
               {input.camera.view_projection(viewport), input.camera.eye(), static_cast<int>(size),
                static_cast<int>(cells), static_cast<float>(viewport.width),
                static_cast<float>(viewport.height)});
  };
  return plan;
}

void fit_waves(std::string_view /*resource*/, const Array& array, Parameters& parameters) {
  const ArrayShape& shape = array.shape;
  const auto size = static_cast<std::size_t>(shape.empty() ? 0 : std::sqrt(shape[0]));
  if (shape != ArrayShape{size * size, 4})
    throw InputError(std::format("its shape is {}; expected (size * size, 4)", to_string(shape)));
  parameters.set("size", static_cast<double>(size));
  ValueRange(Scalar::f32).require(array);
}

}  // namespace

Scene waves_scene() {
  return {
      .name = "waves",
      .summary = "A kernel writes a vertex buffer, and it is drawn: the bare hand-over",
      .mouse_help = "Drag to orbit, scroll to zoom",
      .parameters = {{.name = "size",
                      .help = "Vertices along each side",
                      .values = Values::integer,
                      .effect = Effect::restart,
                      .initial = 256,
                      .min = 2,
                      .max = 8192,
                      .logarithmic = true,
                      .initial_software = 96},
                     {.name = "dt",
                      .help = "Time per step",
                      .initial = 0.01,
                      .min = 0,
                      .max = 10,
                      .logarithmic = true}},
      .presets = {{"Coarse", {{"size", 16}}},
                  {"Fine", {{"size", 1024}}},
                  {"Bandwidth", {{"size", 4096}}},
                  {"Storm", {{"dt", 0.06}}}},
      .camera = Camera{.yaw = 0.55F, .pitch = 0.66F, .distance = 3.3F, .target = {0, -0.17F, 0}},
      .loadable = {"vertices"},
      .plan = plan_waves,
      .fit = fit_waves};
}

}  // namespace app
