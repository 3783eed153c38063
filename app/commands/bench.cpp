#include <format>

#include "bench/measure.hpp"
#include "commands/commands.hpp"

namespace app {

int bench_command(const SceneOptions& options) {
  constexpr double seconds = 0.25;
  Devices devices(options.devices);
  std::cout << std::format("{:<9} {:<15} {:>12} {:>12} {:>12} {:>12}  {}\n", "SCENE", "BACKEND",
                           "COMPUTE us", "HAND-OVER us", "DRAWING us", "WORKLOAD us", "RATE");
  for (const Scene* scene : options.scenes()) {
    Request request = options.request(*scene);
    request.options.timed = true;
    for (const Route* route : options.routes(devices)) {
      if (obstacle_to(*route, devices)) continue;
      Simulation simulation(devices, configure(request, *route, devices));
      const Timing frame = time_frames(simulation, seconds);
      const double workload = time_workload(simulation, seconds);
      const Work& work = simulation.plan().work;
      std::cout << std::format(
                       "{:<9} {:<15} {:>12.1f} {:>12.1f} {:>12.1f} {:>12.1f}  {:.4g} G {}/s\n",
                       scene->name, route->name, 1e3 * frame.compute, 1e3 * frame.hand_over,
                       1e3 * frame.drawing, 1e3 * workload, work.amount / workload * 1e-6,
                       work.unit)
                << std::flush;
    }
  }
  return 0;
}

}  // namespace app
