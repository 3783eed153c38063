#include "bench/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace app {
namespace {

using Clock = std::chrono::steady_clock;

/// Runs frames for `seconds`, and at least four; drops the first quarter as a warm-up.
Timing median_timing(Backend& backend, double seconds, const std::function<void()>& run_frame) {
  backend.finish();
  backend.take_timings();
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  for (int frames = 0; frames < 4 || Clock::now() < end; ++frames) run_frame();
  backend.finish();
  const std::vector<Timing> timings = backend.take_timings();
  const auto median = [&](double Timing::* part) {
    std::vector<double> values;
    for (const Timing& timing : std::span(timings).subspan(timings.size() / 4))
      values.push_back(timing.*part);
    return quantile(values, 0.5);
  };
  return {median(&Timing::compute), median(&Timing::hand_over), median(&Timing::drawing)};
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(
      static_cast<std::size_t>(std::round(share * static_cast<double>(values.size() - 1))));
}

double time_workload(Simulation& simulation, double seconds) {
  simulation.step();  // fills what the workload reads
  Frame frame = simulation.record(true);
  frame.before.clear();
  frame.after.clear();
  std::erase_if(frame.dispatches, [&](const Dispatch& dispatch) {
    return !simulation.plan().kernels[dispatch.kernel].workload;
  });
  Backend& backend = simulation.backend();
  const auto run = [&] { backend.run(frame); };
  const double once = median_timing(backend, 0, run).compute;

  // Short steps are repeated within a frame, so that the timers' own cost disappears.
  const auto repeats = static_cast<int>(std::clamp(5 / once, 1.0, 100.0));
  const std::vector<Dispatch> step = frame.dispatches;
  for (int i = 1; i < repeats; ++i)
    frame.dispatches.insert(frame.dispatches.end(), step.begin(), step.end());
  return once > 1000 * seconds ? once : median_timing(backend, seconds, run).compute / repeats;
}

Timing time_frames(Simulation& simulation, double seconds) {
  return median_timing(simulation.backend(), seconds, [&] { simulation.step(); });
}

}  // namespace app
