#pragma once

#include "engine/simulation.hpp"
#include "reference/case.hpp"

namespace app {

Request request_for(const Scene& scene, const Case& test);

/// The resources whose role is `state`.
State lasting_state(Simulation& simulation);

struct CaseResult {
  /// Against the case's reference.
  std::vector<Measure> measures;
  State state;
  Array picture;
};

CaseResult run_case(Devices& devices, const Route& route, const Request& request, const Case& test);

}  // namespace app
