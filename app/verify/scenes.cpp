#include <filesystem>

#include "data/png.hpp"
#include "support/text.hpp"
#include "verify/pictures.hpp"
#include "verify/trial.hpp"
#include "verify/verifier.hpp"

namespace app {
namespace {

constexpr const char* depths_check = "1 to 4 frames in flight";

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
  std::string worst_name = "state";
  for (const auto& [name, array] : own.state) {
    const double difference = relative_l2(to_doubles(array), to_doubles(first.state.at(name)));
    if (!(difference <= worst) && !std::isnan(worst)) {
      worst = difference;
      if (!(worst <= test.agreement)) worst_name = std::format("state '{}'", name);
    }
  }
  if (!own.state.empty()) pictures.measures.push_back({worst_name, worst, test.agreement});
  pictures.measures.front().name.insert(0, std::format("against {}: ", first.backend));
  return pictures.measures;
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

/// Mid-run pictures too, since a stale slot of a ring would show only there.
void verify_depths(const Verifier& verifier, const Scene& scene, const Case& test,
                   const Route& route) {
  verifier.check(scene.name, depths_check, route.name, [&] {
    Request request = request_for(scene, test);
    std::vector<std::pair<std::vector<Array>, State>> runs;
    for (unsigned depth = 1; depth <= 4; ++depth) {
      request.options.frames_in_flight = depth;
      Simulation simulation(verifier.devices, configure(request, route, verifier.devices));
      std::vector<Array> pictures;
      for (const int burst : {5, 1, 1}) {
        for (int step = 0; step < burst; ++step) simulation.step();
        pictures.push_back(simulation.read_picture());
      }
      runs.emplace_back(std::move(pictures), lasting_state(simulation));
    }
    return std::vector<Measure>{
        {"depths that changed a bit",
         static_cast<double>(std::ssize(runs) - std::ranges::count(runs, runs.front()))}};
  });
}

}  // namespace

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
      auto [measures, state, picture] = run_case(verifier.devices, *route, *request, test);
      Witness own{route->name, std::move(state), std::move(picture)};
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

void verify_scene(const Verifier& all, const Scene& scene) {
  Verifier verifier{all.devices, all.report};
  for (const Route* route : all.routes) {
    if (const Gap* gap = scene.gap(route->cuda)) {
      if (!gap->broken)
        all.report.add({scene.name, "has a source", route->name, Outcome::skipped, gap->reason});
    } else {
      verifier.routes.push_back(route);
    }
  }
  // Even where no backend of that language can run.
  for (const bool cuda : {true, false}) {
    if (const Gap* gap = scene.gap(cuda); gap != nullptr && gap->broken)
      all.report.add(
          {scene.name, "compiles", cuda ? "CUDA" : "GLSL", Outcome::failed, gap->reason});
  }
  if (verifier.routes.empty() && !all.routes.empty())
    all.report.add({scene.name, "can run", "any", Outcome::failed, "nothing was verified"});

  const std::vector<Case> cases = cases_of(scene);
  for (const Case& test : cases) verify_case(verifier, scene, test);
  if (scene.origin && verifier.routes.size() == 1) {
    all.report.add({scene.name, "backends agree", "all", Outcome::skipped,
                    "only one backend ran, and the scene has no reference"});
  }
  for (const Route* route : verifier.routes) {
    if (!scene.origin || scene.origin->cross_check.repeatable) {
      verify_depths(verifier, scene, cases.front(), *route);
    } else {
      all.report.add({scene.name, depths_check, route->name, Outcome::skipped,
                      "the scene says that it is not repeatable"});
    }
  }
  if (verifier.routes.size() > 1) verify_switching(verifier, scene, cases.front());
}

}  // namespace app
