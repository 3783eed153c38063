#include <glm/glm.hpp>

#include <bit>
#include <cmath>
#include <format>

#include "scenes/builtin/fluid/solver.hpp"
#include "scenes/builtin/fluid/start.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

using fluid::Recorder;
using enum ArgumentType;

constexpr unsigned least_size = 64;
constexpr unsigned greatest_size = 4096;
// Keeps the number of cells that one step crosses within an int.
constexpr float largest_value = 1e4;

constexpr Size3 block{32, 8};
constexpr unsigned jets = 10;
constexpr unsigned brush_count = jets + 1;  // and the mouse

/// What several passes use.
struct Fields {
  ResourceId velocity;
  ResourceId dye;
  ResourceId brushes;
  unsigned log_size;
  glm::vec2 shown;  ///< The share of the domain that is in the picture.
};

KernelId add_kernel(Plan& plan, const char* label, std::vector<Binding> bindings,
                    std::vector<Argument> arguments, Size3 threads = block) {
  return plan.add(Kernel{.pass = {.label = label,
                                  .constants = {{"BRUSHES", brush_count}},
                                  .bindings = std::move(bindings),
                                  .arguments = std::move(arguments)},
                         .body = std::format("kernels/fluid/{}.kernel", label),
                         .block = threads});
}

glm::ivec2 sides_of(Extent extent) { return {extent.width, extent.height}; }

/// Returns what one step leaves of something that decays at `rate` under a stir of 1. Without the
/// stirrer nothing decays, and the step is the bare definition.
float kept_after_step(const Parameters& parameters, double rate) {
  return static_cast<float>(std::exp(-rate * parameters["stir"] * parameters["dt"]));
}

/// Places this step's brushes, and lets them push the fluid.
Recorder add_stirrer(Plan& plan, const Fields& fields) {
  const KernelId place = add_kernel(plan, "place", {{"brushes", fields.brushes, Use::write}},
                                    {{"phase"},
                                     {"jet_speed"},
                                     {"jet_grip"},
                                     {"pressed"},
                                     {"mouse_x"},
                                     {"mouse_y"},
                                     {"stroke_x"},
                                     {"stroke_y"},
                                     {"push_x"},
                                     {"push_y"}},
                                    {brush_count});
  const KernelId push = add_kernel(
      plan, "push", {{"brushes", fields.brushes}, {"velocity", fields.velocity, Use::read_write}},
      {{"log_size", u32}, {"kept"}});
  const unsigned side = 1U << fields.log_size;

  return [=](const FrameInput& input, Frame& frame) {
    constexpr double period = 120;  // The jets' paths repeat after this time.
    constexpr float fastest_push = 3;
    const Parameters& parameters = input.parameters;
    const float stir = parameters.real("stir");
    const double phase = std::fmod(static_cast<double>(input.step) * parameters["dt"] / period, 1);
    const glm::vec2 mouse = 0.5F + (input.pointer.position - 0.5F) * fields.shown;
    const glm::vec2 stroke = input.pointer.drag * fields.shown;
    const glm::vec2 speed =
        stroke / std::max({parameters.real("dt"), glm::length(stroke) / fastest_push, 1e-9F});
    frame.dispatch(
        place, {},
        {static_cast<float>(phase), 0.6F * std::sqrt(stir), 1 - kept_after_step(parameters, 60),
         input.pointer.down ? 1.0F : 0.0F, mouse.x, mouse.y, stroke.x, stroke.y, speed.x, speed.y});
    if (stir > 0 || input.pointer.down)
      frame.cover(push, {side, side}, {fields.log_size, kept_after_step(parameters, 0.25)});
  };
}

Recorder add_dye_step(Plan& plan, const Fields& fields) {
  const Extent extent = plan.resources[fields.dye].extent();
  const ResourceId carried =
      plan.add(Resource{"carried", Kind::image, rgba32f, {extent.height, extent.width}});
  const KernelId carry = add_kernel(
      plan, "carry",
      {{"velocity", fields.velocity}, {"dye", fields.dye}, {"carried", carried, Use::write}},
      {{"width", i32}, {"height", i32}, {"log_size", u32}, {"dt"}});
  const KernelId pour = add_kernel(
      plan, "pour",
      {{"brushes", fields.brushes}, {"carried", carried}, {"dye", fields.dye, Use::write}},
      {{"width", i32}, {"height", i32}, {"kept"}});
  plan.kernels[carry].free_axes = plan.kernels[pour].free_axes = 2;

  return [=](const FrameInput& input, Frame& frame) {
    const glm::ivec2 cells = sides_of(extent);
    frame.cover(carry, {extent.width, extent.height},
                {cells.x, cells.y, fields.log_size, input.parameters.real("dt")});
    frame.cover(pour, {extent.width, extent.height},
                {cells.x, cells.y, kept_after_step(input.parameters, input.parameters["fade"])});
  };
}

Recorder add_picture(Plan& plan, const Setup& setup, const Fields& fields) {
  const Extent viewport = setup.viewport;
  const glm::ivec2 cells = sides_of(plan.resources[fields.dye].extent());
  // Shading every pixel of a large picture would take most of a software driver's frame, so there
  // a draw stretches a smaller one.
  constexpr double software_pixels = 800 * 450;
  const double scale = std::sqrt(software_pixels / viewport.width / viewport.height);
  Extent shaded = viewport;
  if (setup.device.device_class == DeviceClass::software && scale < 0.8) {
    shaded = {static_cast<unsigned>(std::ceil(scale * viewport.width)),
              static_cast<unsigned>(std::ceil(scale * viewport.height))};
  }
  plan.display = plan.add(
      Resource{"image", Kind::image, rgba8, {viewport.height, viewport.width}, Role::output});
  ResourceId picture = plan.display;
  std::optional<DrawingId> stretch;
  if (shaded != viewport) {
    picture = plan.add(Resource{"picture", Kind::image, rgba8, {shaded.height, shaded.width}});
    stretch = plan.add(Drawing{.pass = {.label = "stretch", .bindings = {{"picture", picture}}},
                               .vertex = "shaders/fluid/stretch.vert",
                               .fragment = "shaders/fluid/stretch.frag",
                               .target = plan.display});
  }
  const KernelId shade =
      add_kernel(plan, "shade", {{"dye", fields.dye}, {"picture", picture, Use::write}},
                 {{"width", i32},
                  {"height", i32},
                  {"picture_width", i32},
                  {"picture_height", i32},
                  {"shown_x"},
                  {"shown_y"},
                  {"steepness"}});
  plan.kernels[shade].free_axes = 2;

  return [=](const FrameInput& input, Frame& frame) {
    const glm::ivec2 pixels = sides_of(shaded);
    const float steepness = 0.012F * input.parameters.real("relief") * static_cast<float>(cells.x);
    frame.cover(shade, {shaded.width, shaded.height},
                {cells.x, cells.y, pixels.x, pixels.y, fields.shown.x, fields.shown.y, steepness});
    if (stretch) frame.draw(*stretch, 3);
  };
}

Plan plan_fluid(const Setup& setup) {
  const unsigned size = setup.parameters.count("size");
  // A loaded picture keeps its own pixels, spread over the whole domain.
  const auto loaded = setup.loaded.find("dye");
  const ArrayShape dye = loaded == setup.loaded.end()
                             ? ArrayShape{size, size}
                             : ArrayShape{loaded->second.shape.at(0), loaded->second.shape.at(1)};
  // The dye fills the viewport with square cells, and what does not fit is cut off.
  const glm::vec2 needed = glm::vec2(sides_of(setup.viewport)) / glm::vec2(dye[1], dye[0]);

  Plan plan;
  const Fields fields{
      .velocity = plan.add(Resource{"velocity",
                                    Kind::buffer,
                                    rg32f,
                                    {size, size},
                                    Role::state,
                                    [size] { return fluid::initial_velocity(size); }}),
      .dye = plan.add(Resource{"dye", Kind::image, rgba32f, dye, Role::state,
                               [size] { return fluid::initial_dye(size); }}),
      .brushes = plan.add(Resource{.name = "brushes", .shape = {brush_count, 3}}),
      .log_size = static_cast<unsigned>(std::countr_zero(size)),
      .shown = needed / std::max(needed.x, needed.y)};
  const std::array steps{add_stirrer(plan, fields), fluid::add_solver(plan, setup, fields.velocity),
                         add_dye_step(plan, fields)};
  const Recorder show = add_picture(plan, setup, fields);
  plan.record = [=](const FrameInput& input, Frame& frame) {
    if (input.advance) {
      for (const Recorder& step : steps) step(input, frame);
    }
    show(input, frame);
  };
  return plan;
}

void fit_fluid(std::string_view resource, const Array& array, Parameters& parameters) {
  const ArrayShape& shape = array.shape;
  const bool is_grid = shape.size() == 3 && shape[0] == shape[1] && std::has_single_bit(shape[0]) &&
                       shape[0] >= least_size && shape[0] <= greatest_size;
  if (resource == "velocity" && (!is_grid || shape[2] != 2)) {
    throw InputError(
        std::format("its shape is {}; expected (N, N, 2), with N a power of two from {} to {}",
                    to_string(shape), least_size, greatest_size));
  }
  if (resource == "dye" && (shape.size() != 3 || shape[2] != 4 || element_count(shape) == 0))
    throw InputError(std::format("its shape is {}; expected (H, W, 4)", to_string(shape)));
  // Files are fitted in the order of their names, so the velocity decides the size.
  if (is_grid) parameters.set("size", static_cast<double>(shape[0]));
  if (const auto i = first_beyond(array, largest_value)) {
    const std::size_t cell = *i / shape[2];
    throw InputError(std::format("row {}, column {} holds {:g}; expected finite numbers up to {:g}",
                                 cell / shape[1], cell % shape[1], array.at(*i), largest_value));
  }
}

}  // namespace

Scene fluid_scene() {
  return {.name = "fluid",
          .summary = "Ink swirls in a stable fluid, solved with Fourier transforms",
          .mouse_help = "Drag to stir and pour ink",
          .parameters = {{.name = "size",
                          .help = "Cells along each side",
                          .values = Values::power_of_two,
                          .effect = Effect::restart,
                          .initial = 1024,
                          .min = least_size,
                          .max = greatest_size,
                          .logarithmic = true,
                          .initial_integrated = 512,
                          .initial_software = 512},
                         {.name = "dt",
                          .help = "Time per step",
                          .initial = 0.01,
                          .min = 0,
                          .max = 1,
                          .logarithmic = true},
                         {.name = "viscosity",
                          .help = "How fast small eddies die",
                          .initial = 1e-6,
                          .min = 0,
                          .max = 1,
                          .logarithmic = true},
                         {.name = "stir",
                          .help = "Strength of the jets that stir and pour ink; 0 turns them off",
                          .initial = 1,
                          .min = 0,
                          .max = 10},
                         {.name = "fade",
                          .help = "How fast old ink fades while the jets run",
                          .initial = 0.17,
                          .min = 0,
                          .max = 4},
                         {.name = "relief",
                          .help = "Height of the lit ink; 0 shows it flat",
                          .initial = 1,
                          .min = 0,
                          .max = 4}},
          .presets = {{"Marbling", {{"stir", 0}, {"dt", 0.004}}},
                      {"Storm", {{"stir", 4}, {"dt", 0.006}, {"viscosity", 0}}},
                      {"Honey", {{"viscosity", 5e-4}, {"fade", 0.08}, {"relief", 2}}},
                      {"Smoke", {{"fade", 0.7}, {"relief", 0}}},
                      {"Fine", {{"size", 2048}, {"dt", 0.006}}}},
          .loadable = {"velocity", "dye"},
          .plan = plan_fluid,
          .fit = fit_fluid};
}

}  // namespace app
