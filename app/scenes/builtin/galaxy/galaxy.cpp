#include <bit>
#include <cmath>
#include <format>
#include <memory>

#include "scenes/builtin/galaxy/bodies.hpp"
#include "scenes/builtin/galaxy/splats.hpp"
#include "scenes/builtin/galaxy/sprites.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

using Recorder = std::function<void(const FrameInput&, Frame&)>;
using enum ArgumentType;

// A body meets itself at distance 0, so float32 needs some softening, and masses that keep
// mass / softening³ finite.
constexpr float least_softening = 1e-8F;
constexpr float largest_value = 1e12F;

/// Past this, a step of the exact method would take minutes on the fastest GPU.
constexpr unsigned most_exact_bodies = 1U << 24U;

float softening_of(const FrameInput& input) {
  return std::max(input.parameters.real("softening"), least_softening);
}

/// How forces.kernel parts the bodies into tiles, and the pairs of tiles into launches.
struct Tiling {
  unsigned tile;
  unsigned bodies_per_lane;
  unsigned tiles;
  unsigned offsets;
  unsigned offsets_per_launch;
};

Tiling choose_tiling(unsigned bodies, const DeviceTraits& device) {
  // 64 tiles make some 2,000 blocks, enough to fill a large GPU evenly.
  const unsigned tile =
      std::max(std::clamp(std::bit_floor(bodies / 48), 32U, 1024U), device.warp_size);
  const unsigned tiles = divide_up(bodies, tile);
  const unsigned offsets = tiles / 2 + 1;
  // Bounds both the partial sums' memory and the time of one launch.
  const std::size_t most_blocks =
      std::min<std::size_t>(8448, device.max_buffer_bytes / (std::size_t{32} * tile));
  const unsigned launches =
      divide_up(offsets, std::max(static_cast<unsigned>(most_blocks / tiles), 1U));
  return {tile, std::min(tile / device.warp_size, 8U), tiles, offsets,
          divide_up(offsets, launches)};
}

Recorder add_gravity(Plan& plan, const Setup& setup, ResourceId position, ResourceId velocity) {
  const unsigned bodies = setup.parameters.count("bodies");
  if (bodies > most_exact_bodies) {
    throw InputError(
        std::format("bodies must be a whole number from 1 to {}, not {}, unless a tolerance is "
                    "set, as with --set tolerance=1e-3",
                    most_exact_bodies, bodies));
  }
  const Tiling tiling = choose_tiling(bodies, setup.device);
  const unsigned stride = tiling.tiles * tiling.tile;
  const unsigned rows = 2 * tiling.offsets_per_launch;
  const ResourceId partial = plan.add(Resource{.name = "partial", .shape = {rows, stride}});
  const KernelId forces = plan.add(Kernel{
      .pass = {.label = "forces",
               .constants = {{"BODIES_PER_LANE", tiling.bodies_per_lane}},
               .bindings = {{"position", position}, {"partial_sums", partial, Use::read_write}},
               .arguments = {{"bodies", u32}, {"first_offset", u32}, {"softening_squared"}}},
      .body = "kernels/galaxy/forces.kernel",
      .block = {tiling.tile / tiling.bodies_per_lane},
      .workload = true});
  const KernelId integrate = plan.add(
      Kernel{.pass = {.label = "integrate",
                      .bindings = {{"partial_sums", partial},
                                   {"position", position, Use::read_write},
                                   {"velocity", velocity, Use::read_write}},
                      .arguments = {{"bodies", u32}, {"rows", u32}, {"stride", u32}, {"dt"}}},
             .body = "kernels/galaxy/integrate.kernel",
             .block = {64},
             .workload = true,
             .free_axes = 1});
  plan.work = {static_cast<double>(bodies) * bodies, "interactions"};

  return [=](const FrameInput& input, Frame& frame) {
    const float softening = softening_of(input);
    for (unsigned first = 0; first < tiling.offsets; first += tiling.offsets_per_launch) {
      frame.dispatch(forces,
                     {tiling.tiles, std::min(tiling.offsets_per_launch, tiling.offsets - first)},
                     {bodies, first, softening * softening});
    }
    frame.cover(integrate, {bodies}, {bodies, rows, stride, input.parameters.real("dt")});
  };
}

/// Blurs the light at a quarter and a sixteenth of its size, adds both back, and tone-maps.
Recorder add_bloom(Plan& plan, ResourceId light) {
  const auto image = [&](const char* name, Extent size, ElementFormat format, Role role) {
    return plan.add(Resource{name, Kind::image, format, {size.height, size.width}, role});
  };
  const auto quarter_of = [](Extent size) {
    return Extent{divide_up(size.width, 4), divide_up(size.height, 4)};
  };
  const Extent full = plan.resources[light].extent();
  const Extent near = quarter_of(full);
  const Extent far = quarter_of(near);
  const ResourceId near_light = image("near_light", near, rgba16f, Role::scratch);
  const ResourceId far_light = image("far_light", far, rgba16f, Role::scratch);
  const ResourceId near_glow = image("near_glow", near, rgba16f, Role::scratch);
  const ResourceId far_glow = image("far_glow", far, rgba16f, Role::scratch);
  plan.display = image("image", full, rgba8, Role::output);

  static constexpr Size3 block{16, 16};
  const auto kernel = [&](const char* label, const char* body, std::vector<Binding> bindings,
                          std::vector<Argument> arguments = {},
                          std::vector<Constant> constants = {}) {
    arguments.insert(arguments.begin(), {{"width", i32}, {"height", i32}});
    return plan.add(
        Kernel{.pass = {label, std::move(constants), std::move(bindings), std::move(arguments)},
               .body = std::format("kernels/galaxy/{}.kernel", body),
               .block = block});
  };
  const KernelId shrink_near =
      kernel("shrink_near", "shrink", {{"source", light}, {"result", near_light, Use::write}});
  const KernelId shrink_far =
      kernel("shrink_far", "shrink", {{"source", near_light}, {"result", far_light, Use::write}});
  const KernelId blur_far =
      kernel("blur_far", "blur", {{"source", far_light}, {"result", far_glow, Use::write}}, {},
             {{"ADD_GLOW", 0}});
  const KernelId blur_near =
      kernel("blur_near", "blur",
             {{"source", near_light}, {"glow", far_glow}, {"result", near_glow, Use::write}}, {},
             {{"ADD_GLOW", 1}});
  const KernelId tone_map =
      kernel("tone_map", "tone_map",
             {{"source", light}, {"glow", near_glow}, {"result", plan.display, Use::write}},
             {{"exposure"}, {"bloom"}});

  for (const KernelId id : {shrink_near, shrink_far, tone_map}) plan.kernels[id].free_axes = 2;

  return [=](const FrameInput& input, Frame& frame) {
    const auto cover = [&](KernelId id, Extent result, Extent source, auto... more) {
      frame.cover(id, {result.width, result.height},
                  {static_cast<int>(source.width), static_cast<int>(source.height), more...});
    };
    cover(shrink_near, near, full);
    cover(shrink_far, far, near);
    cover(blur_far, far, far);
    cover(blur_near, near, near);
    cover(tone_map, full, full, input.parameters.real("exposure"), input.parameters.real("bloom"));
  };
}

Plan plan_galaxy(const Setup& setup) {
  const unsigned bodies = setup.parameters.count("bodies");
  const Extent viewport = setup.viewport;
  const unsigned seed = setup.parameters.count("seed");
  const auto model = static_cast<galaxy::Model>(setup.parameters.count("model"));
  const auto initial = [model, bodies, seed,
                        made = std::make_shared<galaxy::Bodies>()](Array galaxy::Bodies::* part) {
    return [=] {
      if (((*made).*part).bytes.empty()) *made = galaxy::make_bodies(model, bodies, seed);
      return std::move((*made).*part);
    };
  };
  // Loaded positions start at rest, rather than with the spirals' unrelated velocities.
  std::function<Array()> initial_velocity;
  std::function<Array()> initial_look = [=] { return galaxy::looks(bodies, seed); };
  if (!setup.loaded.contains("position")) {
    initial_velocity = initial(&galaxy::Bodies::velocity);
    initial_look = initial(&galaxy::Bodies::look);
  }

  Plan plan;
  const ResourceId position = plan.add(Resource{.name = "position",
                                                .shape = {bodies},
                                                .role = Role::state,
                                                .initial = initial(&galaxy::Bodies::position)});
  const ResourceId velocity = plan.add(Resource{
      .name = "velocity", .shape = {bodies}, .role = Role::state, .initial = initial_velocity});
  const ResourceId look = plan.add(
      Resource{.name = "look", .shape = {bodies}, .role = Role::constant, .initial = initial_look});
  const ResourceId light = plan.add(
      Resource{"light", Kind::image, rgba16f, {viewport.height, viewport.width}, Role::output});
  if (setup.parameters["tolerance"] != 0) {
    const galaxy::Multipole gravity = galaxy::add_multipole(plan, setup, position, velocity);
    const Recorder splats = galaxy::add_splats(plan, setup, position, look, light, gravity);
    const Recorder bloom = add_bloom(plan, light);
    plan.record = [=](const FrameInput& input, Frame& frame) {
      if (input.advance || input.parameters["cells"] != 0) gravity.build_tree(frame);
      splats(input, frame);
      bloom(input, frame);
      if (input.advance) gravity.advance(softening_of(input), input.parameters.real("dt"), frame);
    };
    return plan;
  }

  const auto sprites = galaxy::add_sprites(plan, setup, position, look, light);
  const Recorder bloom = add_bloom(plan, light);
  const Recorder gravity = add_gravity(plan, setup, position, velocity);

  plan.record = [=](const FrameInput& input, Frame& frame) {
    sprites(input.camera, frame);
    bloom(input, frame);
    if (input.advance) gravity(input, frame);
  };
  return plan;
}

void fit_galaxy(std::string_view /*resource*/, const Array& array, Parameters& parameters) {
  if (array.shape.size() != 2 || array.shape[1] != 4) {
    throw InputError(std::format("its shape is {}; expected (N, 4)", to_string(array.shape)));
  }
  parameters.set("bodies", static_cast<double>(array.shape[0]));
  if (const auto i = first_beyond(array, largest_value)) {
    throw InputError(std::format(
        "row {}, column {} is {:g}; expected finite numbers up to {:g}, in units where G = 1",
        *i / 4, *i % 4, array.at(*i), largest_value));
  }
}

}  // namespace

Scene galaxy_scene() {
  return {
      .name = "galaxy",
      .summary = "Two spiral galaxies collide under exact or fast multipole gravity",
      .mouse_help = "Drag to orbit, right-drag to pan, scroll to zoom",
      .parameters =
          {{.name = "bodies",
            .help = "Number of bodies",
            .values = Values::integer,
            .effect = Effect::restart,
            .initial = 65536,
            .min = 1,
            .max = galaxy::most_bodies,
            .logarithmic = true,
            .initial_integrated = 16384,
            .initial_software = 4096},
           {.name = "tolerance",
            .help = "Relative error allowed in the accelerations: 0 is exact, and 1e-4 or more "
                    "takes linear time",
            .effect = Effect::replan,
            .initial = 0,
            .min = 0,
            .max = galaxy::most_tolerance},
           {.name = "model",
            .help = "What the bodies start as",
            .values = Values::choice,
            .effect = Effect::restart,
            .max = 3,
            .choices = {"collision", "tails", "spiral", "plummer"}},
           {.name = "dt",
            .help = "Time per step",
            .initial = 0.005,
            .min = 0,
            .max = 1,
            .logarithmic = true},
           {.name = "softening",
            .help = "Distance below which gravity stops growing",
            .initial = 0.06,
            .min = 0,
            .max = 10,
            .logarithmic = true},
           {.name = "seed",
            .help = "Seed of the initial galaxies",
            .values = Values::integer,
            .effect = Effect::restart,
            .initial = 1,
            .min = 0,
            .max = 4294967295.0,
            .logarithmic = true},
           {.name = "exposure",
            .help = "Brightness of the picture",
            .initial = 1,
            .min = 0.05,
            .max = 20,
            .logarithmic = true},
           {.name = "bloom", .help = "Strength of the glow", .initial = 0.5, .min = 0, .max = 2},
           {.name = "cells",
            .help =
                "Outlines a level of the tree with up to this many cells, if there is a tolerance",
            .values = Values::integer,
            .max = 1 << 18,
            .logarithmic = true}},
      .presets = {{"Light", {{"bodies", 16384}}},
                  {"Dense", {{"bodies", 262144}}},
                  {"Slow motion", {{"dt", 0.002}}},
                  {"Tidal tails",
                   {{"bodies", 1 << 21}, {"tolerance", 1e-3}, {"model", 1}, {"dt", 0.01}}},
                  {"Dust lanes", {{"bodies", 1 << 21}, {"tolerance", 1e-3}, {"model", 2}}},
                  {"Tree cells", {{"bodies", 1 << 18}, {"tolerance", 1e-3}, {"cells", 2048}}}},
      .camera = galaxy::first_camera,
      .loadable = {"position", "velocity"},
      .plan = plan_galaxy,
      .fit = fit_galaxy};
}

}  // namespace app
