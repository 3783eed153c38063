#include "engine/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace app {
namespace {

using Clock = std::chrono::steady_clock;

/// Returns the time at which each frame had been queued.
std::vector<Clock::time_point> run_frames(Backend& backend, double seconds, std::size_t least,
                                          const std::function<void()>& run_frame) {
  std::vector<Clock::time_point> queued;
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  while (queued.size() < least || queued.back() < end) {
    run_frame();
    queued.push_back(Clock::now());
  }
  backend.finish();
  return queued;
}

Timing median_timing(Backend& backend, double seconds, const std::function<void()>& run_frame) {
  backend.renderer().set_timed(true);
  backend.take_timings();
  run_frames(backend, seconds, 2, run_frame);
  const std::vector<Timing> timings = backend.take_timings();
  return typical(std::span(timings).subspan((timings.size() + 3) / 4));
}

/// Tells whether the backend has a ring, or CUDA shares nothing with graphics.
bool graphics_runs_beside_cuda(const Renderer& renderer) {
  const ResourceLocations& locations = renderer.locations();
  if (!locations.shared().empty()) return locations.slots() > 1;
  for (ResourceId id = 0; id < renderer.plan().resources.size(); ++id) {
    if (locations.location(id) == Location::cuda) return true;
  }
  return false;
}

double median_compute(Backend& backend, double seconds, const std::function<void()>& run_frame) {
  // Where graphics runs on beside CUDA, the next frame's time slice for it would land inside this
  // one's timer, so frames go one at a time. Elsewhere that would bring such a slice in, so they
  // stay queued.
  const bool one_at_a_time = graphics_runs_beside_cuda(backend.renderer());
  const auto run = [&] {
    run_frame();
    if (one_at_a_time) backend.finish();
  };
  return median_timing(backend, seconds, run).compute;
}

double time_repeated(Simulation& simulation, Frame frame, double seconds) {
  const auto run = [&] { simulation.run(frame, false); };
  const double once = median_compute(simulation.backend(), 0, run);
  if (once > 500 * seconds) return once;

  // Short steps are repeated within a frame, so that the timers' own cost disappears. The
  // batch stays under 2 ms: a longer visit to CUDA is interrupted by a time slice for graphics.
  const auto repeats = static_cast<int>(std::clamp(1.5 / once, 1.0, 100.0));
  const std::vector<Dispatch> step = frame.dispatches;
  for (int i = 1; i < repeats; ++i)
    frame.dispatches.insert(frame.dispatches.end(), step.begin(), step.end());
  return median_compute(simulation.backend(), seconds, run) / repeats;
}

/// Marks one run of consecutive wanted dispatches as timed. Returns how many such runs there are.
std::size_t time_only_run(Frame& frame, const Plan& plan, const KernelFilter& wanted,
                          std::size_t run) {
  std::size_t runs = 0;
  bool inside = false;
  for (Dispatch& dispatch : frame.dispatches) {
    const bool was_inside = std::exchange(inside, wanted(plan.kernels[dispatch.kernel]));
    if (inside && !was_inside) ++runs;
    dispatch.timed = inside && runs == run + 1;
  }
  return runs;
}

}  // namespace

Frame dispatches_of(const Simulation& simulation, const KernelFilter& wanted) {
  Frame frame = simulation.record(true);
  frame.before.clear();
  frame.after.clear();
  std::erase_if(frame.dispatches, [&](const Dispatch& dispatch) {
    return !wanted(simulation.plan().kernels[dispatch.kernel]);
  });
  return frame;
}

Timing typical(std::span<const Timing> timings) {
  std::vector<double> compute;
  std::vector<double> drawing;
  double hand_over = 0;
  for (const Timing& timing : timings) {
    compute.push_back(timing.compute);
    drawing.push_back(timing.drawing);
    hand_over += timing.hand_over / static_cast<double>(timings.size());
  }
  return {quantile(compute, 0.5), hand_over, quantile(drawing, 0.5)};
}

double quantile(std::vector<double> values, double share) {
  const double rank = std::round(share * static_cast<double>(values.size() - 1));
  double& wanted = values.at(static_cast<std::size_t>(rank));
  std::nth_element(values.data(), &wanted, values.data() + values.size());
  return wanted;
}

std::vector<double> time_latencies(Simulation& simulation, double seconds) {
  simulation.backend().renderer().set_timed(false);
  const std::size_t depth = simulation.configuration().options.frames_in_flight;
  const auto queued =
      run_frames(simulation.backend(), seconds, 2 * depth + 1, [&] { simulation.step(); });
  std::vector<double> latencies;
  // The first `depth` frames find the queue empty.
  for (std::size_t i = std::max(queued.size() / 4, depth); i + depth < queued.size(); ++i) {
    latencies.push_back(
        std::chrono::duration<double, std::milli>(queued[i + depth] - queued[i]).count());
  }
  return latencies;
}

Timing time_stages(Simulation& simulation, double seconds) {
  return median_timing(simulation.backend(), seconds, [&] { simulation.step(); });
}

double time_workload(Simulation& simulation, double seconds) {
  simulation.step();  // This fills what the workload reads.
  if (simulation.configuration().scene->user_info)
    return time_within_frames(simulation, &Kernel::workload, seconds);
  return time_repeated(simulation, dispatches_of(simulation, &Kernel::workload), seconds);
}

double time_within_frames(Simulation& simulation, const KernelFilter& wanted, double seconds) {
  // A frame has one timer, so each run of consecutive dispatches is timed in frames of its own.
  Frame first = simulation.record(true);
  const std::size_t runs = time_only_run(first, simulation.plan(), wanted, 0);
  double total = 0;
  for (std::size_t run = 0; run < runs; ++run) {
    total += median_compute(simulation.backend(), seconds / static_cast<double>(runs), [&] {
      Frame frame = simulation.record(true);
      time_only_run(frame, simulation.plan(), wanted, run);
      simulation.run(frame, true);
    });
  }
  return total;
}

double workload_bytes(const Simulation& simulation) {
  const Plan& plan = simulation.plan();
  std::size_t bytes = 0;
  for (const Dispatch& dispatch : dispatches_of(simulation, &Kernel::workload).dispatches) {
    if (dispatch.continues) continue;
    for (const auto [id, use] : dispatch.uses)
      bytes += plan.resources[id].bytes() * (use == Use::read_write ? 2 : 1);
  }
  return static_cast<double>(bytes);
}

std::size_t device_bytes(Simulation& simulation) {
  const ResourceLocations& locations = simulation.backend().renderer().locations();
  std::size_t bytes = 0;
  for (ResourceId id = 0; const Resource& resource : simulation.plan().resources) {
    const std::size_t depth =
        locations.accessors(id).depth_tested ? sizeof(float) * element_count(resource.shape) : 0;
    bytes += std::max(locations.copies(id), 1U) * (resource.bytes() + depth);
    if (simulation.configuration().backend_info->copies &&
        locations.location(id) == Location::shared)
      bytes += resource.bytes();
    ++id;
  }
  return bytes;
}

}  // namespace app
