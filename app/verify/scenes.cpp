#include <filesystem>

#include "data/png.hpp"
#include "engine/simulation.hpp"
#include "support/text.hpp"
#include "verify/pictures.hpp"
#include "verify/verifier.hpp"

namespace app {
namespace {

State snapshot(Simulation& simulation) {
  simulation.redraw();
  State state;
  for (const std::string& name : simulation.dumpable()) state[name] = simulation.read(name);
  return state;
}

State lasting_state(Simulation& simulation) {
  State state;
  for (const Resource& resource : simulation.plan().resources) {
    if (resource.role == Role::state) state[resource.name] = simulation.read(resource.name);
  }
  return state;
}

Request request_for(const Scene& scene, const Case& test) {
  return {.scene = &scene,
          .settings = test.settings,
          .viewport = test.viewport,
          .options = {.math = test.math},
          .loaded = std::make_shared<State>(test.load ? test.load() : State{})};
}

/// What later backends must agree with.
struct Witness {
  std::string backend;
  State state;
  Array picture;
};

void write_difference(std::string stem, const Array& difference) {
  std::ranges::replace_if(
      stem, [](unsigned char character) { return std::isalnum(character) == 0; }, '-');
  const std::filesystem::path path = std::filesystem::path("verify-failures") / (stem + ".png");
  std::filesystem::create_directories(path.parent_path());
  write_png(path, difference);
  std::cerr << "tandem: wrote the difference to " << path.string() << '\n';
}

std::vector<Measure> compare(const std::string& title, const Case& test, const Witness& own,
                             const Witness& first) {
  PictureComparison pictures = compare_pictures(own.picture, first.picture);
  if (!std::ranges::all_of(pictures.measures, &Measure::passes)) {
    write_difference(std::format("{} {} against {}", title, own.backend, first.backend),
                     pictures.difference);
  }
  double worst = 0;
  for (const auto& [name, array] : own.state) {
    const double difference = relative_l2(to_doubles(array), to_doubles(first.state.at(name)));
    if (!(difference <= worst) && !std::isnan(worst)) worst = difference;
  }
  if (!own.state.empty()) pictures.measures.push_back({"state", worst, test.agreement});
  pictures.measures.front().name.insert(0, std::format("against {}: ", first.backend));
  return pictures.measures;
}

void verify_case(const Verifier& verifier, const Scene& scene, const Case& test) {
  std::optional<Request> request;
  std::optional<Witness> first;
  for (const Route* route : verifier.routes) {
    if (test.needs_gpu &&
        open_route(*route, verifier.devices).device_class == DeviceClass::software) {
      verifier.report.add({scene.name, test.name, route->name, Outcome::skipped,
                           "too large for a software driver"});
      continue;
    }
    verifier.check(scene.name, test.name, route->name, [&] {
      if (!request) request = request_for(scene, test);
      Simulation simulation(verifier.devices, configure(*request, *route, verifier.devices));
      const State before = snapshot(simulation);
      for (unsigned step = 0; step < test.steps; ++step) simulation.step();
      const State after = snapshot(simulation);
      std::vector<Measure> measures =
          test.judge({simulation.configuration().parameters, test.steps, before, after});

      Witness own{route->name, lasting_state(simulation), simulation.read_picture()};
      if (first) {
        std::ranges::copy(compare(scene.name + " " + test.name, test, own, *first),
                          std::back_inserter(measures));
      } else {
        first = std::move(own);
      }
      return measures;
    });
  }
}

void verify_switching(const Verifier& verifier, const Scene& scene, const Case& test) {
  verifier.check(scene.name, "switching keeps the state", "all", [&] {
    Simulation simulation(verifier.devices, configure(request_for(scene, test),
                                                      *verifier.routes.back(), verifier.devices));
    double changed = 0;
    for (const Route* route : verifier.routes) {
      simulation.step();
      const State before = lasting_state(simulation);
      Configuration next = simulation.configuration();
      next.route = route;
      simulation.reconfigure(next);
      simulation.redraw();
      changed += lasting_state(simulation) == before ? 0 : 1;
    }
    return std::vector<Measure>{{"switches that changed a bit", changed}};
  });
}

}  // namespace

void verify_scene(const Verifier& verifier, const Scene& scene) {
  const std::vector<Case> cases = cases_of(scene);
  for (const Case& test : cases) verify_case(verifier, scene, test);
  if (verifier.routes.size() > 1) verify_switching(verifier, scene, cases.front());
}

}  // namespace app
