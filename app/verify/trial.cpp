#include "verify/trial.hpp"

namespace app {
namespace {

State snapshot(Simulation& simulation) {
  simulation.redraw();
  State state;
  for (const std::string& name : simulation.dumpable()) state[name] = simulation.read(name);
  return state;
}

}  // namespace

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

CaseResult run_case(Devices& devices, const Route& route, const Request& request,
                    const Case& test) {
  Simulation simulation(devices, configure(request, route, devices));
  const State before = snapshot(simulation);
  for (unsigned step = 0; step < test.steps; ++step) simulation.step();
  const State after = snapshot(simulation);
  return {test.judge({simulation.configuration().parameters, test.steps, before, after}),
          lasting_state(simulation), simulation.read_picture()};
}

}  // namespace app
