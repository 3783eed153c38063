#include "tools/bench/experiments.hpp"

#include <format>

#include "engine/measure.hpp"
#include "support/errors.hpp"
#include "tools/bench/probes.hpp"

namespace app {
namespace {

/// Returns enough threads to fill the device several times over.
unsigned threads_for(const DeviceTraits& device) {
  constexpr std::array threads{1U << 12, 1U << 18, 1U << 21};
  return threads.at(static_cast<std::size_t>(device.device_class));
}

/// Completes a plan of one kernel, in which each thread stores one result. Its two arguments are
/// the parameters with their names.
Plan with_kernel(Plan plan, Pass pass, Scalar result, unsigned threads, unsigned block = 256) {
  const ResourceId results =
      plan.add(Resource{"results", Kind::buffer, {result, 1}, {threads}, Role::output});
  pass.bindings.push_back({"results", results, Use::write});
  const KernelId kernel =
      plan.add(Kernel{.pass = pass,
                      .body = std::format("kernels/experiments/{}.kernel", pass.label),
                      .block = {block},
                      .workload = true});
  plan.record = [=](const FrameInput& input, Frame& frame) {
    const auto value = [&](std::size_t i) {
      return input.parameters.count(pass.arguments.at(i).name);
    };
    frame.dispatch(kernel, {threads / block}, {value(0), value(1)});
  };
  return plan;
}

std::vector<Argument> counts(const char* first, const char* second) {
  return {{first, ArgumentType::u32}, {second, ArgumentType::u32}};
}

Plan plan_divergence(const Setup& setup) {
  return with_kernel(plan_with_display(),
                     {.label = "divergence", .arguments = counts("paths", "within_warps")},
                     Scalar::f32, threads_for(setup.device));
}

Plan plan_coalescing(const Setup& setup) {
  // On a GPU, this is several times the size of the last cache.
  constexpr unsigned reads = 8;
  const unsigned threads = 4 * threads_for(setup.device);
  const unsigned elements = reads * threads;
  Plan plan = plan_with_display();
  const ResourceId from = plan.add(ramp("from", r32f, elements));
  plan.work = {4.0 * elements, "bytes"};
  return with_kernel(std::move(plan),
                     {.label = "coalescing",
                      .constants = {{"READS", reads},
                                    {"ELEMENTS", elements},
                                    {"GAP", setup.parameters.count("gap")}},
                      .bindings = {{"from", from}},
                      .arguments = counts("stride", "misalignment")},
                     Scalar::f32, threads);
}

Plan plan_banks(const Setup& setup) {
  return with_kernel(plan_with_display(),
                     {.label = "banks", .arguments = counts("stride", "padding")}, Scalar::u32,
                     threads_for(setup.device));
}

Plan plan_occupancy(const Setup& setup) {
  const unsigned block = setup.parameters.count("block");
  const unsigned words = std::max(256 * setup.parameters.count("shared_kib"), block);
  const std::size_t emulated_warps = setup.device.subgroups ? 0 : 16 * block;
  if (std::size_t{4} * words + emulated_warps > setup.device.max_shared_bytes)
    throw InputError("the block needs more shared memory than the device has");

  // On a GPU, this is too large for an SM's own cache but not for the shared one. A warp's links
  // stay side by side.
  const unsigned links = threads_for(setup.device);
  Plan plan = plan_with_display();
  const ResourceId next =
      plan.add(Resource{"next", Kind::buffer, {Scalar::u32, 1}, {links}, Role::constant, [links] {
                          Array array(Scalar::u32, {links});
                          for (unsigned i = 0; unsigned& link : array.as<unsigned>()) {
                            link = (32 * (i / 32 * 1237 + 1) + i % 32) % links;
                            ++i;
                          }
                          return array;
                        }});
  const unsigned threads = links / block * block;
  plan.work = {static_cast<double>(threads) * setup.parameters["hops"], "loads"};
  return with_kernel(std::move(plan),
                     {.label = "occupancy",
                      .constants = {{"SHARED_WORDS", words}},
                      .bindings = {{"next", next}},
                      .arguments = counts("hops", "turn")},
                     Scalar::u32, threads, block);
}

Parameter count(const char* name, double initial, Effect effect = Effect::live) {
  return {
      .name = name, .values = Values::integer, .effect = effect, .initial = initial, .max = 1024};
}

}  // namespace

const std::vector<Experiment>& experiments() {
  static const Scene divergence{.name = "divergence",
                                .parameters = {count("paths", 1), count("within_warps", 1)},
                                .plan = plan_divergence};
  static const Scene coalescing{.name = "coalescing",
                                .parameters = {count("stride", 1), count("misalignment", 0),
                                               count("gap", 0, Effect::restart)},
                                .plan = plan_coalescing};
  static const Scene banks{
      .name = "banks", .parameters = {count("stride", 1), count("padding", 0)}, .plan = plan_banks};
  static const Scene occupancy{
      .name = "occupancy",
      .parameters = {count("block", 128, Effect::restart), count("shared_kib", 0, Effect::restart),
                     count("hops", 64), count("turn", 1)},
      .plan = plan_occupancy};

  static const std::vector<Experiment> all{
      {"divergence",
       {"A warp runs its lanes' paths one after another, so time grows with their number.",
        "The same branches cost nothing when each whole warp takes one."},
       &divergence,
       "paths",
       {1, 2, 4, 8, 16, 32},
       "paths",
       "microseconds",
       {{"within warps", {{"within_warps", 1}}}, {"between warps", {{"within_warps", 0}}}}},
      {"coalescing by stride",
       {"Memory moves in whole sectors, so each doubling of the stride halves the useful share.",
        "The fall slows once every lane has a sector to itself."},
       &coalescing,
       "stride",
       {1, 2, 4, 8, 16, 32},
       "stride in floats",
       "useful GB/s"},
      {"coalescing by alignment",
       {"A row of 32 floats that starts inside a sector touches one sector more.",
        "That is nearly free if the next warp wants the rest of it, and costs if rows lie apart."},
       &coalescing,
       "misalignment",
       {0, 1, 4, 8, 12, 16, 20, 24, 28, 32},
       "offset in floats",
       "useful GB/s",
       {{"rows apart", {{"gap", 32}}}, {"rows adjacent", {{"gap", 0}}}}},
      {"shared-memory banks",
       {"Lanes that meet in one of the 32 banks take turns: none at odd strides, all at 32.",
        "One word of padding after every 32 spreads the powers of two out again."},
       &banks,
       "stride",
       {1, 2, 3, 4, 5, 8, 12, 16, 17, 32},
       "stride in words",
       "microseconds",
       {{"unpadded", {{"padding", 0}}}, {"padded", {{"padding", 1}}}}},
      {"occupancy by block size",
       {"An SM hides a load's latency by running other warps, but holds only so many blocks.",
        "Tiny blocks leave it short of warps, and below a warp's size short of lanes too."},
       &occupancy,
       "block",
       {8, 16, 32, 64, 128, 256, 512, 1024},
       "threads per block",
       "G loads/s"},
      {"occupancy by shared memory",
       {"The more shared memory a block takes, the fewer blocks fit on an SM to hide latency.",
        "A driver that gives compute shaders less of it per SM makes their curve fall sooner."},
       &occupancy,
       "shared_kib",
       {1, 4, 8, 16, 24, 32, 48},
       "KiB per block of 128",
       "G loads/s"}};
  return all;
}

ExperimentResult run_experiment(const Experiment& experiment, const Variant& variant,
                                const BackendInfo& backend_info, Devices& devices) {
  constexpr double seconds_per_point = 0.015;
  ExperimentResult result{experiment.name, variant.name, backend_info.name, experiment.x_label,
                          experiment.y_label};
  Configuration configuration =
      configure({.scene = experiment.probe, .settings = variant.settings}, backend_info, devices);
  Simulation simulation(devices, configuration);
  for (const double value : experiment.values) {
    configuration.parameters.set(experiment.parameter, value);
    try {
      simulation.reconfigure(configuration);
    } catch (const InputError&) {
      break;
    }
    const double microseconds = 1000 * time_workload(simulation, seconds_per_point);
    const double work = simulation.plan().work.amount;
    result.x.push_back(value);
    result.y.push_back(work == 0 ? microseconds : work / microseconds / 1000);
  }
  return result;
}

}  // namespace app
