#pragma once

#include "engine/simulation.hpp"
#include "reference/case.hpp"

namespace app {

Request request_for(const Scene& scene, const Case& test);

/// The resources whose role is `state`.
State lasting_state(Simulation& simulation);

/// All that a case's run on one backend leaves to be judged, without the GPU.
struct CaseRun {
  Configuration configuration;
  unsigned steps = 0;
  /// Every dumpable resource.
  State before;
  State after;
  /// The names of the resources whose role is `state`.
  std::vector<std::string> lasting;
  Array picture;

  [[nodiscard]] Trial trial() const { return {configuration.parameters, steps, before, after}; }
};

CaseRun run_steps(Devices& devices, const Configuration& configuration, unsigned steps);

/// The errors against the case's reference.
std::vector<Measure> run_case(Devices& devices, const Route& route, const Request& request,
                              const Case& test);

}  // namespace app
