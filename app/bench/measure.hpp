#pragma once

#include "engine/simulation.hpp"

namespace app {

/// The value that the given share of `values`, from 0 to 1, does not exceed.
double quantile(std::vector<double> values, double share);

/// The GPU time in milliseconds of one step's workload kernels alone, back to back, measured for
/// about `seconds`. The simulation must be timed.
double time_workload(Simulation& simulation, double seconds);

/// The median GPU times of whole frames, run for about `seconds`. The simulation must be timed.
Timing time_frames(Simulation& simulation, double seconds);

}  // namespace app
