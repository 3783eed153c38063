#include "verify/scenes.hpp"

#include <filesystem>

#include "data/png.hpp"
#include "support/text.hpp"
#include "verify/pictures.hpp"
#include "verify/trial.hpp"

namespace app {
namespace {

constexpr const char* depths_check = "1 to 4 frames in flight";

void write_difference(std::string stem, const Array& difference) {
  std::ranges::replace_if(
      stem, [](unsigned char character) { return std::isalnum(character) == 0; }, '-');
  const std::filesystem::path path = std::filesystem::path("verify-failures") / (stem + ".png");
  std::filesystem::create_directories(path.parent_path());
  write_png(path, difference);
  std::cerr << std::format("tandem: wrote the difference to {}\n", path.string());
}

std::vector<Measure> compare(const Case& test, const CaseRun& own, const CaseRun& first) {
  const std::string& other = first.configuration.route->name;
  PictureComparison pictures = compare_pictures(own.picture, first.picture);
  if (!std::ranges::all_of(pictures.measures, &Measure::passes)) {
    write_difference(std::format("{} {} {} against {}", own.configuration.scene->name, test.name,
                                 own.configuration.route->name, other),
                     pictures.difference);
  }
  double worst = 0;
  std::string worst_name = "state";
  for (const std::string& name : own.lasting) {
    const double difference = relative_l2(own.after.at(name), first.after.at(name));
    if (!(difference <= worst) && !std::isnan(worst)) {
      worst = difference;
      if (!(worst <= test.agreement)) worst_name = std::format("state '{}'", name);
    }
  }
  if (!own.lasting.empty()) pictures.measures.push_back({worst_name, worst, test.agreement});
  pictures.measures.front().name.insert(0, std::format("against {}: ", other));
  return pictures.measures;
}

}  // namespace

SceneSuite::SceneSuite(const Verifier& all, const Scene& scene, std::vector<Case> cases)
    : all_(all), scene_(scene), verifier_{all.devices, all.report} {
  for (const Route* route : all.routes) {
    if (scene.gap(route->cuda) != nullptr) continue;
    verifier_.routes.push_back(route);
    traits_.emplace(route, open_route(*route, all.devices));
  }
  for (Case& each : cases) {
    const auto test = std::make_shared<const Case>(std::move(each));
    Input& input = inputs_.emplace_back(test);
    const auto skips = [&](const Route* route) { return too_large(*test, *route); };
    if (!std::ranges::all_of(verifier_.routes, skips))
      input.request =
          std::make_unique<Job<Request>>([&scene, test] { return request_for(scene, *test); });
  }
}

bool SceneSuite::too_large(const Case& test, const Route& route) const {
  return test.needs_gpu && traits_.at(&route).device_class == DeviceClass::software;
}

/// A case fixes every size, so the first route's parameters serve them all.
Configuration SceneSuite::configuration_of(Input& input, const Route& route) const {
  if (!input.configuration)
    input.configuration = configure(input.request->get(), route, all_.devices);
  Configuration configuration = *input.configuration;
  configuration.route = &route;
  return configuration;
}

void SceneSuite::compile(CompileAhead& ahead) {
  for (Input& input : inputs_) {
    for (const Route* route : verifier_.routes) {
      if (too_large(*input.test, *route)) continue;
      try {
        const Configuration wanted = configuration_of(input, *route);
        const DeviceTraits& device = traits_.at(route);
        const Plan plan = scene_.plan({wanted.parameters, device, wanted.viewport, *wanted.loaded});
        require_fits(plan, device);
        ahead.add(*route, plan, wanted.options);
      } catch (const std::exception&) {
        continue;  // its check meets the same error, and reports it
      }
    }
  }
}

void SceneSuite::run() {
  report_gaps();
  for (Input& input : inputs_) verify_case(input);
  if (scene_.origin && verifier_.routes.size() == 1) {
    all_.report.add({scene_.name, "backends agree", "all", Outcome::skipped,
                     "only one backend ran, and the scene has no reference"});
  }
  for (const Route* route : verifier_.routes) {
    if (!scene_.origin || scene_.origin->cross_check.repeatable) {
      verify_depths(inputs_.front(), *route);
    } else {
      all_.report.add({scene_.name, depths_check, route->name, Outcome::skipped,
                       "the scene says that it is not repeatable"});
    }
  }
  if (verifier_.routes.size() > 1) verify_switching(inputs_.front());
}

void SceneSuite::report_gaps() const {
  Report& report = all_.report;
  for (const Route* route : all_.routes) {
    if (const Gap* gap = scene_.gap(route->cuda); gap != nullptr && !gap->broken)
      report.add({scene_.name, "has a source", route->name, Outcome::skipped, gap->reason});
  }
  // Even where no backend of that language can run.
  for (const bool cuda : {true, false}) {
    if (const Gap* gap = scene_.gap(cuda); gap != nullptr && gap->broken)
      report.add({scene_.name, "compiles", cuda ? "CUDA" : "GLSL", Outcome::failed, gap->reason});
  }
  if (verifier_.routes.empty() && !all_.routes.empty())
    report.add({scene_.name, can_run_check, "any", Outcome::failed, "nothing was verified"});
}

void SceneSuite::verify_case(Input& input) const {
  std::shared_ptr<const CaseRun> first;
  for (const Route* route : verifier_.routes) {
    if (too_large(*input.test, *route)) {
      all_.report.add({scene_.name, input.test->name, route->name, Outcome::skipped,
                       "too large for a software driver"});
      continue;
    }
    verifier_.check_later(scene_.name, input.test->name, route->name, [&] {
      const auto own = std::make_shared<const CaseRun>(
          run_steps(all_.devices, configuration_of(input, *route), input.test->steps));
      if (!first) first = own;
      return [test = input.test, own, first] {
        std::vector<Measure> measures = test->judge(own->trial());
        if (own != first)
          std::ranges::copy(compare(*test, *own, *first), std::back_inserter(measures));
        return measures;
      };
    });
  }
}

/// Mid-run pictures too, since a stale slot of a ring would show only there.
void SceneSuite::verify_depths(Input& input, const Route& route) const {
  verifier_.check(scene_.name, depths_check, route.name, [&] {
    Configuration configuration = configuration_of(input, route);
    std::vector<std::pair<std::vector<Array>, State>> runs;
    for (unsigned depth = 1; depth <= 4; ++depth) {
      configuration.options.frames_in_flight = depth;
      Simulation simulation(all_.devices, configuration);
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

void SceneSuite::verify_switching(Input& input) const {
  verifier_.check(scene_.name, "switching keeps the state", "all", [&] {
    Simulation simulation(all_.devices, configuration_of(input, *verifier_.routes.back()));
    double changed = 0;
    for (const Route* route : verifier_.routes) {
      simulation.step();
      const State before = lasting_state(simulation);
      simulation.reconfigure(configuration_of(input, *route));
      simulation.redraw();
      changed += lasting_state(simulation) == before ? 0 : 1;
    }
    return std::vector<Measure>{{"switches that changed a bit", changed}};
  });
}

}  // namespace app
