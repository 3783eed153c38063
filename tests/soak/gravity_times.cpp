// gravity_times [BACKEND | SECTION | BODIES]...
// Prints the figures of docs/fast-gravity.md. The sections are steps, frames, errors and drift, and
// all run unless some are named. A number replaces the sizes of the sections.

#include <format>
#include <iostream>

#include "engine/measure.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"
#include "support/gravity.hpp"

namespace app {
namespace {

constexpr double plummer = 3;

struct Run {
  const BackendInfo& backend_info;
  Devices& devices;
  std::optional<unsigned> size;
  Scene scene = galaxy_scene();

  [[nodiscard]] Simulation start(const std::vector<Setting>& settings, const State& loaded = {},
                                 Extent viewport = {64, 64}) const {
    const Request request{&scene, settings, viewport, {}, std::make_shared<State>(loaded)};
    return {devices, configure(request, backend_info, devices)};
  }

  [[nodiscard]] std::vector<unsigned> sizes(const std::vector<unsigned>& usual) const {
    return size ? std::vector{*size} : usual;
  }
};

/// Takes a step and prints its work. Returns whether times are worth measuring on the device.
bool print_step(Simulation& simulation) {
  simulation.step();
  const galaxy::StepReport report = gravity::report_of(simulation);
  const double bodies = simulation.configuration().parameters["bodies"];
  const double leaf = galaxy::Tuning{}.leaf_size;
  std::cout << std::format(
                   "  for each body: {:.1f} fields, {:.0f} moments, {:.0f} pairs, {:.0f} bytes\n"
                   "  sampled error {:.1e}, {} attempts, {} full lists\n",
                   report.cell_pairs / bodies, report.cell_leaf_pairs * leaf / bodies,
                   report.leaf_pairs * leaf * leaf / bodies,
                   static_cast<double>(device_bytes(simulation)) / bodies, report.sampled_error,
                   report.attempts, report.full_lists)
            << std::flush;
  return simulation.device().device_class != DeviceClass::software;
}

void steps(const Run& run) {
  for (const unsigned bodies : run.sizes({1'000'000, 8'000'000, 64'000'000})) {
    std::cout << std::format("Plummer sphere, {} bodies, tolerance 4e-4\n", bodies);
    Simulation simulation = run.start({{"model", plummer},
                                       {"bodies", 1.0 * bodies},
                                       {"tolerance", 4e-4},
                                       {"softening", 1e-3},
                                       {"dt", 0}});
    if (!print_step(simulation)) continue;
    std::cout << std::format("  a whole step takes {:.2f} ms:", time_workload(simulation, 1));
    for (const std::string_view part :
         {"sort", "moments", "sample", "far_forces", "near_forces", "again"}) {
      const auto wanted = [&](const Kernel& each) {
        return each.pass.label.find(part) != std::string::npos;
      };
      std::cout << std::format(" {} {:.2f}", part, time_within_frames(simulation, wanted, 0.2));
    }
    std::cout << '\n';
  }
}

void frames(const Run& run) {
  for (const unsigned bodies : run.sizes({4'000'000})) {
    std::cout << std::format("Collision, {} bodies, tolerance 1e-3, 1920x1080\n", bodies);
    Simulation simulation =
        run.start({{"bodies", 1.0 * bodies}, {"tolerance", 1e-3}}, {}, {1920, 1080});
    if (!print_step(simulation)) continue;
    const double milliseconds = quantile(time_latencies(simulation, 2), 0.5) /
                                simulation.configuration().options.frames_in_flight;
    std::cout << std::format("  {:.1f} frames/s\n", 1000 / milliseconds);
  }
}

/// Prints each error as a share of its tolerance, with a star where a second attempt was made.
void errors(const Run& run) {
  const unsigned bodies = run.size.value_or(1'000'000);
  for (const gravity::Input& input : gravity::inputs) {
    const State loaded{{"position", input.make(bodies)}};
    std::cout << std::format("{:20}", input.name);
    for (const double softening : {1e-8, 0.06, 2.0}) {
      const gravity::Reference reference(loaded.at("position"), softening, 1000);
      std::cout << std::format(" | {:g}:", softening);
      for (const double tolerance : {1e-4, 4e-4, 1e-2}) {
        Simulation simulation =
            run.start({{"tolerance", tolerance}, {"softening", softening}, {"dt", 1}}, loaded);
        simulation.step();
        std::cout << std::format(" {:.2f}{}",
                                 reference.error_of(simulation.read("velocity")) / tolerance,
                                 gravity::report_of(simulation).attempts == 1 ? ' ' : '*');
      }
    }
    std::cout << '\n' << std::flush;
  }
}

struct Totals {
  double energy = 0;
  glm::dvec3 momentum{0};
  double momentum_sizes = 0;
};

Totals totals_of(Simulation& simulation) {
  const Parameters& parameters = simulation.configuration().parameters;
  const Array positions = simulation.read("position");
  const Array velocities = simulation.read("velocity");
  const std::span bodies = positions.as<glm::vec4>();
  std::vector<glm::dvec4> fields(bodies.size());
  in_parallel(bodies.size(), [&](std::size_t i) {
    fields[i] = gravity::exact_field(bodies, i, parameters["softening"]);
  });
  Totals totals;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    // The integrator keeps velocities half a step behind positions.
    const glm::dvec3 velocity =
        glm::dvec3(velocities.as<glm::vec4>()[i]) + parameters["dt"] / 2 * glm::dvec3(fields[i]);
    const double mass = bodies[i].w;
    totals.energy += mass * (glm::dot(velocity, velocity) + fields[i].w) / 2;
    totals.momentum += mass * velocity;
    totals.momentum_sizes += mass * glm::length(velocity);
  }
  return totals;
}

void drift(const Run& run) {
  const unsigned bodies = run.size.value_or(65536);
  for (const double tolerance : {0.0, 1e-4, 1e-3, 1e-2}) {
    Simulation simulation = run.start({{"bodies", 1.0 * bodies}, {"tolerance", tolerance}});
    const Totals before = totals_of(simulation);
    const Frame step = dispatches_of(simulation, &Kernel::workload);
    unsigned repeated = 0;
    for (int i = 0; i < 1000; ++i) {
      simulation.run(step, true);
      if (tolerance != 0) repeated += gravity::report_of(simulation).attempts - 1;
    }
    const Totals after = totals_of(simulation);
    std::cout << std::format(
                     "Collision, {} bodies, 1000 steps, tolerance {:g}: energy {:.1e}, momentum "
                     "{:.1e}, {} second attempts\n",
                     bodies, tolerance, std::abs(after.energy / before.energy - 1),
                     glm::distance(after.momentum, before.momentum) / before.momentum_sizes,
                     repeated)
              << std::flush;
  }
}

void run(std::span<char*> words) {
  using Section = std::pair<std::string, void (*)(const Run&)>;
  const std::vector<Section> known{
      {"steps", steps}, {"frames", frames}, {"errors", errors}, {"drift", drift}};
  std::vector<Section> sections;
  std::vector<const BackendInfo*> backends;
  std::optional<unsigned> size;
  Devices devices({});
  for (const std::string word : words) {
    if (const auto section = std::ranges::find(known, word, &Section::first);
        section != known.end()) {
      sections.push_back(*section);
    } else if (word.find_first_not_of("0123456789") == std::string::npos) {
      size = std::stoul(word);
    } else {
      backends.push_back(&choose_backend(word, devices, nullptr));
    }
  }
  if (backends.empty()) backends.push_back(&choose_backend("auto", devices, nullptr));
  for (const auto& [name, section] : sections.empty() ? known : sections) {
    for (const BackendInfo* backend_info : backends) {
      std::cout << std::format("== {} on {}\n", name, backend_info->name);
      try {
        section({*backend_info, devices, size});
      } catch (const InputError& error) {
        std::cout << error.what() << '\n';
      }
    }
  }
}

}  // namespace
}  // namespace app

int main(int count, char** words) try {
  app::run({words + 1, words + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
