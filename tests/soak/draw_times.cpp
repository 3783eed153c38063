// Reads lines of "BACKEND WIDTH HEIGHT SCENE [NAME=VALUE]..." from its input, and prints for each
// the time of a whole frame and of every kernel in it, in microseconds. See docs/drawing.md.

#include <format>
#include <iostream>
#include <set>
#include <sstream>

#include "engine/measure.hpp"
#include "scenes/builtin/scenes.hpp"
#include "scenes/user/open.hpp"
#include "support/text.hpp"

namespace app {
namespace {

const BackendInfo& backend_named(const std::string& name) {
  for (const BackendInfo* each : all_backends()) {
    if (each->name == name) return *each;
  }
  throw InputError("unknown backend " + name);
}

void measure(const std::string& line, Devices& devices) {
  std::istringstream words(line);
  std::string backend;
  std::string name;
  Request request{.options = {.trusted = true}};
  words >> backend >> request.viewport.width >> request.viewport.height >> name;
  folder::Files files;
  const auto path = folder::scene_folder(name);
  const Scene scene =
      path ? folder::open_scene(*path, files) : find_named(built_in_scenes(), name, "scene");
  request.scene = &scene;
  for (std::string setting; words >> setting;) {
    request.settings.push_back(parse_setting(setting, scene.parameters));
  }

  Simulation simulation(devices, configure(request, backend_named(backend), devices));
  time_latencies(simulation, 0.2);  // This warms up.
  const double frame =
      quantile(time_latencies(simulation, 0.3), 0.5) / request.options.frames_in_flight;
  std::cout << std::format("{}\n  frame {:.0f}", line, 1000 * frame) << std::flush;
  const Timing stages = time_stages(simulation, 0.05);
  std::cout << std::format(" (kernels {:.0f}, hand-over {:.0f}, draws {:.0f}):",
                           1000 * stages.compute, 1000 * stages.hand_over, 1000 * stages.drawing);
  std::set<std::string> seen;
  for (const Kernel& kernel : simulation.plan().kernels) {
    const auto same = [&](const Kernel& each) { return each.pass.label == kernel.pass.label; };
    if (!seen.insert(kernel.pass.label).second ||
        dispatches_of(simulation, same).dispatches.empty())
      continue;
    std::cout << std::format(" {} {:.0f}", kernel.pass.label,
                             1000 * time_within_frames(simulation, same, 0.01));
  }
  std::cout << '\n';
}

}  // namespace
}  // namespace app

int main() {
  int status = 0;
  app::Devices devices({});
  for (std::string line; std::getline(std::cin, line);) {
    try {
      app::measure(line, devices);
    } catch (const std::exception& error) {
      std::cerr << line << ": " << error.what() << '\n';
      status = 1;
    }
  }
  return status;
}
