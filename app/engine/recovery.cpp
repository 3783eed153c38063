#include "engine/recovery.hpp"

#include <algorithm>

#include "backends/routes/routes.hpp"
#include "faults/relaunch.hpp"

namespace app {

void carry_on_elsewhere(const Fault& fault, std::vector<std::string> lost_before,
                        const std::string& session) {
  if (fault.driver == Driver::all) return;
  Aftermath next{fault.reason, std::move(lost_before), session};
  for (const Route& route : routes()) {
    const Driver draws = route.draws == Api::gl ? Driver::gl : Driver::vulkan;
    if (fault.driver == draws || (fault.driver == Driver::cuda && route.cuda))
      next.lost_backends.push_back(route.name);
  }
  const auto lost = [&](std::string_view name) {
    return std::ranges::count(next.lost_backends, name) != 0;
  };
  if (std::ranges::all_of(automatic_routes, lost)) return;
  std::cerr << "tandem: the state is lost with the device; starting over on another backend\n";
  relaunch(next);
}

Probation::Probation() {
  if (aftermath().lost_backends.empty()) return;
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  watchdog_.emplace([end]() -> std::optional<Fault> {
    if (std::chrono::steady_clock::now() < end) return std::nullopt;
    return Fault{Driver::all, "the GPU has not answered for 20 s since the fault"};
  });
}

void Probation::pass(Simulation& simulation) {
  if (!watchdog_) return;
  simulation.redraw();
  simulation.backend().finish();
  watchdog_.reset();
}

}  // namespace app
