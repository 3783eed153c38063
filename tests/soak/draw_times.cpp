// Reads lines of "BACKEND WIDTH HEIGHT SCENE [NAME=VALUE]..." from its input, and prints for each
// the time of a whole frame and of every kernel in it, in microseconds. See docs/drawing.md.

#include <format>
#include <iostream>
#include <set>
#include <sstream>

#include "data/png.hpp"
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
  Scene scene = path ? folder::open_scene(*path, files) : find_named(built_in_scenes(), name, "scene");
  request.scene = &scene;
  std::string png;  // TUNE
  unsetenv("TANDEM_TUNE_PARTS"); unsetenv("TANDEM_TUNE_PER");  // TUNE
  for (std::string setting; words >> setting;) {
    const std::string key = setting.substr(0, setting.find('=')), value = setting.substr(key.size() + 1);  // TUNE
    if (key == "PNG") { png = value; continue; }  // TUNE
    if (key == "PER") { setenv("TANDEM_TUNE_PER", value.c_str(), 1); continue; }  // TUNE
    if (key == "YAW") { scene.camera->yaw = std::stof(value); continue; }  // TUNE
    if (key == "PARTS") { setenv("TANDEM_TUNE_PARTS", value.c_str(), 1); continue; }  // TUNE
    if (std::isupper(key[0]) != 0) { scene.plan = [=, old = scene.plan](const Setup& s) { Plan p = old(s); for (Kernel& k : p.kernels) { if (k.pass.label != "tandem_small_points" && k.pass.label != "tandem_volume") continue; if (key == "BX") { k.block.x = static_cast<unsigned>(std::stoi(value)); continue; } if (key == "BY") { k.block.y = static_cast<unsigned>(std::stoi(value)); continue; } std::erase_if(k.pass.constants, [&](const Constant& c) { return c.name == key; }); k.pass.constants.push_back({key, std::stoi(value)}); } return p; }; continue; }  // TUNE
    request.settings.push_back(parse_setting(setting, scene.parameters));
  }

  Simulation simulation(devices, configure(request, backend_named(backend), devices));
  simulation.step();
  if (!png.empty()) write_png(png, simulation.read_picture());  // TUNE
  const double frame = quantile(time_latencies(simulation, 0.15), 0.5) / request.options.frames_in_flight;
  std::cout << std::format("{}\n  frame {:.0f}", line, 1000 * frame) << std::flush;
  const Timing stages = time_stages(simulation, 0.05);
  std::cout << std::format(" (kernels {:.0f}, hand-over {:.0f}, draws {:.0f}):", 1000 * stages.compute,
                           1000 * stages.hand_over, 1000 * stages.drawing);
  std::set<std::string> seen;
  for (const Kernel& kernel : simulation.plan().kernels) {
    const auto same = [&](const Kernel& each) { return each.pass.label == kernel.pass.label; };
    if (!seen.insert(kernel.pass.label).second || dispatches_of(simulation, same).dispatches.empty()) continue;
    std::cout << std::format(" {} {:.0f}", kernel.pass.label, 1000 * time_within_frames(simulation, same, 0.01));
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
