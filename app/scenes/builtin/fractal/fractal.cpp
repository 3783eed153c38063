#include <algorithm>
#include <cmath>

#include "scenes/builtin/scenes.hpp"

namespace app {
namespace {

using enum ArgumentType;

constexpr double height_at_zoom_1 = 2.5;
constexpr double farthest_center = 4;
constexpr double least_zoom = 0.1;
// The centre is a double. At this zoom, a pixel of a picture 2,160 high is about five of its steps.
constexpr double most_zoom = 1e12;
// llvmpipe ends a shader's loops after 65,535 rounds.
constexpr unsigned most_iterations = 50000;
// Below this, a pixel is fewer than a hundred steps of a float.
constexpr double least_plain_pixel = 1.2e-5;

double pixel_size(const Parameters& parameters, Extent picture) {
  return height_at_zoom_1 / parameters["zoom"] / picture.height;
}

/// Returns the low and high words of a coordinate in fixed point, as orbit.kernel takes it.
std::pair<unsigned, unsigned> fixed_point(double value) {
  const auto bits = static_cast<std::uint64_t>(std::llround(std::ldexp(value, 57)));
  return {static_cast<unsigned>(bits), static_cast<unsigned>(bits >> 32U)};
}

Plan plan_fractal(const Setup& setup) {
  const Extent size = setup.viewport;
  const ArrayShape shape{size.height, size.width};
  Plan plan;
  plan.display = plan.add(Resource{"result", Kind::image, rgba8, shape, Role::output});
  const ResourceId escape = plan.add(Resource{"escape", Kind::buffer, r32f, shape, Role::output});
  const ResourceId orbit = plan.add(Resource{"orbit", Kind::buffer, rg32f, {most_iterations}});
  const ResourceId orbit_length =
      plan.add(Resource{"orbit_length", Kind::buffer, {Scalar::i32, 1}, {1}});

  const KernelId follow_centre =
      plan.add(Kernel{.pass = {.label = "follow_centre",
                               .bindings = {{"orbit", orbit, Use::write},
                                            {"orbit_length", orbit_length, Use::write}},
                               .arguments = {{"x_low", u32},
                                             {"x_high", u32},
                                             {"y_low", u32},
                                             {"y_high", u32},
                                             {"iterations", i32}}},
                      .body = "kernels/fractal/orbit.kernel",
                      .workload = true});
  // A warp covers 8x4 pixels, which differ less in their counts than 32 in a row do.
  static constexpr Size3 block{8, 16};
  const auto escape_kernel = [&](const char* label, bool deep) {
    std::vector<Binding> bindings{{"result", plan.display, Use::write},
                                  {"escape", escape, Use::write}};
    if (deep) bindings.insert(bindings.end(), {{"orbit", orbit}, {"orbit_length", orbit_length}});
    return plan.add(Kernel{.pass = {.label = label,
                                    .constants = {{"DEEP", deep ? 1 : 0}},
                                    .bindings = std::move(bindings),
                                    .arguments = {{"width", i32},
                                                  {"height", i32},
                                                  {"iterations", i32},
                                                  {"center_x"},
                                                  {"center_y"},
                                                  {"pixel_size"},
                                                  {"hue"}}},
                           .body = "kernels/fractal/escape.kernel",
                           .block = block,
                           .workload = true,
                           .free_axes = 2,
                           .counts_rounds = true});
  };
  const KernelId escape_plain = escape_kernel("escape_plain", false);
  const KernelId escape_deep = escape_kernel("escape_deep", true);
  plan.work = {static_cast<double>(size.width) * size.height, "pixels"};

  plan.record = [=](const FrameInput& input, Frame& frame) {
    const Parameters& parameters = input.parameters;
    const auto iterations = static_cast<int>(parameters["iterations"]);
    const double pixel = pixel_size(parameters, size);
    const bool deep = pixel < least_plain_pixel;
    if (deep) {
      const auto [x_low, x_high] = fixed_point(parameters["center_x"]);
      const auto [y_low, y_high] = fixed_point(parameters["center_y"]);
      frame.dispatch(follow_centre, {}, {x_low, x_high, y_low, y_high, iterations});
    }
    frame.cover(deep ? escape_deep : escape_plain, {size.width, size.height},
                {static_cast<int>(size.width), static_cast<int>(size.height), iterations,
                 parameters.real("center_x"), parameters.real("center_y"),
                 static_cast<float>(pixel), parameters.real("hue")});
  };
  return plan;
}

/// The point under the cursor stays under it, through both a drag and a zoom.
void steer_fractal(const Pointer& pointer, Extent picture, Parameters& parameters) {
  const double before = pixel_size(parameters, picture);
  parameters.set("zoom", std::clamp(parameters["zoom"] * std::pow(1.25, pointer.wheel), least_zoom,
                                    most_zoom));
  const double after = pixel_size(parameters, picture);
  const auto follow = [&](const char* center, double position, double drag, double pixels) {
    const double shift = pixels * ((position - 0.5) * (before - after) - drag * before);
    parameters.set(center,
                   std::clamp(parameters[center] + shift, -farthest_center, farthest_center));
  };
  follow("center_x", pointer.position.x, pointer.drag.x, picture.width);
  follow("center_y", pointer.position.y, pointer.drag.y, -static_cast<double>(picture.height));
}

Preset place(std::string name, double x, double y, double zoom, double iterations) {
  return {std::move(name),
          {{"center_x", x}, {"center_y", y}, {"zoom", zoom}, {"iterations", iterations}}};
}

}  // namespace

Scene fractal_scene() {
  return {.name = "fractal",
          .summary = "The Mandelbrot set, where neighbouring threads do very unequal work",
          .mouse_help = "Drag to pan, scroll to zoom",
          .parameters = {{.name = "center_x",
                          .help = "Real part of the picture's centre",
                          .initial = -0.7,
                          .min = -farthest_center,
                          .max = farthest_center},
                         {.name = "center_y",
                          .help = "Imaginary part of the picture's centre; up is positive",
                          .min = -farthest_center,
                          .max = farthest_center},
                         {.name = "zoom",
                          .help = "Magnification; at 1 the picture is 2.5 high",
                          .initial = 1,
                          .min = least_zoom,
                          .max = most_zoom,
                          .logarithmic = true},
                         {.name = "iterations",
                          .help = "Most iterations per pixel; deeper views need more",
                          .values = Values::integer,
                          .initial = 2000,
                          .min = 1,
                          .max = most_iterations,
                          .logarithmic = true,
                          .initial_integrated = 1000,
                          .initial_software = 400},
                         {.name = "hue", .help = "Shift of the colours along their cycle"}},
          .presets = {place("Whole set", -0.7, 0, 1, 1000),
                      place("Seahorse valley", -0.7458, 0.1106, 420, 1500),
                      place("Elephant valley", 0.2821, 0.0101, 500, 1500),
                      place("Spiral", -0.761574, -0.0847596, 3000, 2000),
                      place("Deep", -0.743643887037151, 0.131825904205330, 1e11, 10000)},
          .plan = plan_fractal,
          .steer = steer_fractal};
}

}  // namespace app
