#include <algorithm>
#include <cmath>
#include <format>

#include "scenes/builtin/lens/subject.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

using enum ArgumentType;

constexpr float largest_half = 65504;

// A block walks down a strip of `columns`, `batch` rows at a time. These two need under 16 KiB of
// shared memory at any radius.
constexpr unsigned columns = 64;
constexpr unsigned batch = 6;

/// Every strip reads 2 * radius rows more than it writes, so there are only as many as it takes to
/// fill the device. Their height is bounded to keep each block short.
unsigned strip_height(Extent size, unsigned radius, const DeviceTraits& device) {
  const unsigned blocks = device.device_class == DeviceClass::software ? 64 : 1024;
  const unsigned strips = std::max(blocks / divide_up(size.width, columns), 1U);
  const unsigned rows = std::clamp(divide_up(size.height, strips), std::max(radius, 8U), 256U);
  return divide_up(rows + 2 * radius, batch) * batch - 2 * radius;
}

int disc_area(int radius) {
  int area = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    area += 2 * static_cast<int>(std::sqrt(radius * radius - dy * dy)) + 1;
  return area;
}

/// A float exceeds the result exactly when it exceeds `value`.
float round_down(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest > value ? std::nextafter(nearest, -INFINITY) : nearest;
}

Plan plan_lens(const Setup& setup) {
  const auto file = setup.loaded.find("source");
  const bool loaded = file != setup.loaded.end();
  const ArrayShape shape = loaded ? ArrayShape{file->second.shape.at(0), file->second.shape.at(1)}
                                  : ArrayShape{setup.viewport.height, setup.viewport.width};
  Plan plan;
  const ResourceId source = plan.add(
      Resource{"source", Kind::image, rgba16f, shape, loaded ? Role::state : Role::output});
  plan.display = plan.add(Resource{"result", Kind::image, rgba8, shape, Role::output});
  const auto draw_subject = loaded ? nullptr : lens::add_subject(plan, source);

  // The radius is compiled in, so that a thread's running sums can live in registers.
  const unsigned radius = setup.parameters.count("radius");
  const Extent size = plan.resources[source].extent();
  const unsigned strip = strip_height(size, radius, setup.device);
  const KernelId lens = plan.add(
      Kernel{.pass = {.label = "lens",
                      .constants = {{"RADIUS", radius},
                                    {"AREA", disc_area(static_cast<int>(radius))},
                                    {"BATCH", batch}},
                      .bindings = {{"source", source}, {"result", plan.display, Use::write}},
                      .arguments = {{"width", i32},
                                    {"height", i32},
                                    {"strip", i32},
                                    {"threshold_sum"},
                                    {"highlight"}}},
             .body = "kernels/lens/lens.kernel",
             .block = {3 * columns},
             .workload = true});
  plan.work = {static_cast<double>(size.width) * size.height, "pixels"};

  plan.record = [=](const FrameInput& input, Frame& frame) {
    if (draw_subject) draw_subject(input, frame);
    frame.dispatch(
        lens, grid_covering({size.width, size.height}, {columns, strip}),
        {static_cast<int>(size.width), static_cast<int>(size.height), static_cast<int>(strip),
         round_down(3 * input.parameters["threshold"]), input.parameters.real("highlight")});
  };
  return plan;
}

void fit_lens(std::string_view /*resource*/, const Array& array, Parameters& /*parameters*/) {
  const ArrayShape& shape = array.shape;
  if (shape.size() != 3 || shape[2] != 4 || element_count(shape) == 0) {
    throw InputError(std::format(
        "its shape is {}; expected (height, width, 4), with at least one pixel", to_string(shape)));
  }
  if (const auto i = first_beyond(array, largest_half)) {
    throw InputError(std::format(
        "row {}, column {} holds {:g}; expected finite numbers that fit a half float, up to {:g}",
        *i / 4 / shape[1], *i / 4 % shape[1], array.at(*i), largest_half));
  }
}

}  // namespace

Scene lens_scene() {
  return {.name = "lens",
          .summary = "A kernel throws a drawn scene, or your picture, out of focus",
          .mouse_help = "Drag to orbit, scroll to zoom",
          .parameters = {{.name = "radius",
                          .help = "Radius of the blur, in pixels",
                          .values = Values::integer,
                          .effect = Effect::replan,
                          .initial = 8,
                          .min = 0,
                          .max = 32},
                         {.name = "threshold",
                          .help = "Mean of R, G and B above which a pixel is a highlight",
                          .initial = 0.8,
                          .min = 0,
                          .max = 10000,
                          .logarithmic = true},
                         {.name = "highlight",
                          .help = "Factor by which highlights are brightened",
                          .initial = 4,
                          .min = 0,
                          .max = 10000,
                          .logarithmic = true}},
          .presets = {{"In focus", {{"radius", 0}, {"highlight", 1}}},
                      {"Soft", {{"radius", 4}, {"highlight", 2}}},
                      {"Bokeh", {{"radius", 16}, {"highlight", 12}}},
                      {"Wide open", {{"radius", 32}, {"highlight", 30}}}},
          .camera = Camera{.pitch = 0.3F, .distance = 4.3F},
          .loadable = {"source"},
          .plan = plan_lens,
          .fit = fit_lens};
}

}  // namespace app
