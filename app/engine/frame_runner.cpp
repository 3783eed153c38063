#include "engine/frame_runner.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <future>
#include <iostream>
#include <set>

#include "support/parallel.hpp"

namespace app {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

std::set<ResourceId> state_written_by(const Frame& frame, const Plan& plan) {
  std::set<ResourceId> written;
  for (const Dispatch& dispatch : frame.dispatches) {
    for (const auto [id, use] : dispatch.uses) {
      if (use != Use::read && plan.resources[id].role == Role::state) written.insert(id);
    }
  }
  return written;
}

}  // namespace

std::string FrameProgress::describe() const {
  const std::string left = seconds_left < 100    ? std::format("{:.0f} s", std::ceil(seconds_left))
                           : seconds_left < 6000 ? std::format("{:.0f} min", seconds_left / 60)
                                                 : std::format("{:.0f} h", seconds_left / 3600);
  return std::format("{:.0f}% done, about {} left", std::floor(100 * share_done), left);
}

Array make_initial(const Resource& resource, const FrameMonitor& monitor) {
  constexpr std::size_t made_quickly = std::size_t{4} << 20;
  if (!monitor || resource.bytes() < made_quickly) return resource.initial();
  // The task owns all that it uses, so a cancelled one can be left to finish.
  const auto task = std::make_shared<std::packaged_task<Array()>>(resource.initial);
  std::future<Array> array = task->get_future();
  run_in_background([task] { (*task)(); }, Urgency::needed);
  const auto start = std::chrono::steady_clock::now();
  FrameProgress progress{.preparing = true};
  do {
    ++progress.reports;
    progress.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (!monitor(progress)) throw FrameCancelled();
  } while (array.wait_for(std::chrono::milliseconds(30)) == std::future_status::timeout);
  return array.get();
}

void FrameRunner::run(const Frame& frame, const FrameMonitor& monitor) {
  // Queued frames are not measured. If they have become slow, the host has had to wait for them:
  // either here, or elsewhere since the last call, in which case this frame is measured.
  constexpr Milliseconds suspicious(3 * Pacer::budget);
  const Clock::time_point start = Clock::now();
  if (start - last_run_ > suspicious || !pacer_.is_short(frame)) {
    run_in_parts(frame, monitor);
    last_run_ = Clock::now();
    return;
  }
  backend_.run(frame);
  last_run_ = Clock::now();
  if (const Milliseconds waited = last_run_ - start; waited > suspicious)
    pacer_.note_whole_frame(frame, waited.count());
}

void FrameRunner::run_in_parts(const Frame& frame, const FrameMonitor& monitor) {
  constexpr double seconds_between_reports = 10;
  backend_.finish();
  const Clock::time_point start = Clock::now();
  // Cancelling needs a copy of the state that the frame changes. Copying is slow, so it is put off
  // until the first part that changes the state, and left out if the frame ends soon after that.
  constexpr double worth_a_copy = 1000;
  const Plan& plan = backend_.renderer().plan();
  std::map<ResourceId, Array> saved;
  bool changed = false;
  FrameProgress progress;
  double reported_at = 0;
  const auto report = [&](Pacer::Remaining remaining) {
    ++progress.reports;
    progress.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    // One part's time is noisy, so the estimate moves only some of the way to each new value.
    const double weight = progress.reports == 1 ? 1 : 0.25;
    progress.seconds_left =
        std::lerp(progress.seconds_left, std::max(remaining.likely / 1000, 0.0), weight);
    progress.share_done = progress.seconds / (progress.seconds + progress.seconds_left);
    progress.can_undo = !changed || !saved.empty();
    if (monitor && !monitor(progress)) {
      for (const auto& [id, array] : saved) backend_.write(id, array);
      throw FrameCancelled();
    }
    if (!monitor && progress.seconds > reported_at + seconds_between_reports) {
      reported_at = progress.seconds;
      std::cerr << "tandem: a long frame is " << progress.describe() << '\n';
    }
  };
  pacer_.run_in_parts(frame, [&](const Frame& part, Pacer::Remaining remaining) {
    if (!part.position.first) report(remaining);
    if (monitor && !changed && !state_written_by(part, plan).empty()) {
      changed = true;
      if (remaining.at_most >= worth_a_copy) {
        for (const ResourceId id : state_written_by(frame, plan)) saved[id] = backend_.read(id);
      }
    }
    const Clock::time_point sent = Clock::now();
    backend_.run(part);
    backend_.finish();
    return Milliseconds(Clock::now() - sent).count();
  });
}

}  // namespace app
