#pragma once

// Each measurement runs for about `seconds` and drops its first quarter as a warm-up. Times are in
// milliseconds.

#include "engine/simulation.hpp"

namespace app {

/// Returns the value that the given share of `values`, from 0 to 1, does not exceed.
double quantile(std::vector<double> values, double share);

/// Returns the median compute and drawing, and the mean hand-over: on a ring, only some frames pay
/// for it.
Timing typical(std::span<const Timing> timings);

/// For each of a run of frames, the time from queueing it until the host sees it finished, which
/// is when it may queue the frame that takes its place. Divided by the frames in flight, that is
/// the time per frame. No GPU timers run.
std::vector<double> time_latencies(Simulation& simulation, double seconds);

/// Returns the median GPU times of whole frames.
Timing time_stages(Simulation& simulation, double seconds);

/// Returns the GPU time of one step's workload kernels. A built-in scene's are repeated back to
/// back, which their time does not depend on. A user's are timed within whole frames.
double time_workload(Simulation& simulation, double seconds);

using KernelFilter = std::function<bool(const Kernel&)>;

/// Returns the GPU time that the chosen kernels take within whole steps, which the simulation
/// takes.
double time_within_frames(Simulation& simulation, const KernelFilter& wanted, double seconds);

/// Returns the next step's dispatches of the kernels that `wanted` picks, and no draws.
Frame dispatches_of(const Simulation& simulation, const KernelFilter& wanted);

/// Returns the least that the workload kernels must read and write, taking each binding whole.
double workload_bytes(const Simulation& simulation);

/// Returns what the simulation's resources take on the device, with all their copies.
std::size_t device_bytes(Simulation& simulation);

}  // namespace app
