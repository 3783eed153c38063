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

CaseRun run_steps(Devices& devices, const Configuration& configuration, unsigned steps) {
  Simulation simulation(devices, configuration);
  CaseRun run{configuration, steps, snapshot(simulation)};
  for (unsigned step = 0; step < steps; ++step) simulation.step();
  run.after = snapshot(simulation);
  for (const Resource& resource : simulation.plan().resources) {
    if (resource.role == Role::state) run.lasting.push_back(resource.name);
  }
  run.picture = simulation.read_picture();
  return run;
}

std::vector<Measure> run_case(Devices& devices, const Route& route, const Request& request,
                              const Case& test) {
  return test.judge(run_steps(devices, configure(request, route, devices), test.steps).trial());
}

}  // namespace app
