#include "engine/pacer.hpp"

#include <algorithm>
#include <thread>

namespace app {
namespace {

/// A part grows by at most this factor at a time, since the blocks that have run may have been the
/// cheap ones.
constexpr double most_growth = 8;
/// A pass's first run has at least this many parts, since its cost may lie anywhere in its grid.
constexpr double first_parts = 32;
constexpr double least_estimate = 1e-6;

std::size_t threads_to_fill(const DeviceTraits& device) {
  if (device.sm_count != 0) return std::size_t{1024} * device.sm_count;
  return device.device_class == DeviceClass::discrete ? 65536 : 16384;
}

std::size_t blocks_to_fill(const DeviceTraits& device, Size3 block) {
  if (device.device_class == DeviceClass::software)
    return std::size_t{2} * std::max(std::thread::hardware_concurrency(), 1U);
  return threads_to_fill(device) / std::max<std::size_t>(block.volume(), device.warp_size);
}

}  // namespace

Pacer::Pacer(const Plan& plan, const DeviceTraits& device)
    : plan_(plan),
      // Lavapipe maps memory for each command of a submission, and Linux limits a process's maps.
      most_commands_(device.device_class == DeviceClass::software ? 2048 : 16384) {
  for (const Kernel& kernel : plan.kernels)
    costs_.push_back({blocks_to_fill(device, kernel.block)});
  costs_.resize(costs_.size() + plan.drawings.size(), {threads_to_fill(device)});
}

double Pacer::Cost::waves(std::size_t size) const {
  return std::max(static_cast<double>(size) / static_cast<double>(wave_size), 1.0);
}

std::size_t Pacer::Cost::most_in_part(std::size_t size, double free_time) const {
  const double limit = mean_per_wave ? budget / *mean_per_wave : waves(size) / first_parts;
  const double most = std::max(std::min(free_time / per_wave, limit), 1.0);
  return static_cast<std::size_t>(most * static_cast<double>(wave_size));
}

/// A part's time cannot be divided among its passes, so the bound allows for all of it.
void Pacer::Cost::note(double own_waves, double estimated, double taken) {
  per_wave = taken > estimated ? per_wave * taken / estimated
                               : std::clamp(taken / own_waves, per_wave / most_growth, per_wave);
  per_wave = std::max(per_wave, least_estimate);
  measured = true;
}

Pacer::Command Pacer::command(const Frame& frame, std::size_t index) const {
  if (const Draw* draw = frame.draw_at(index))
    return {plan_.kernels.size() + draw->drawing,
            std::size_t{draw->size.vertices} * draw->size.instances};
  const Dispatch& dispatch = frame.dispatches[index - frame.before.size()];
  return {dispatch.kernel, dispatch.grid.volume()};
}

Pacer::Waves Pacer::waves_of(const Frame& frame) const {
  Waves waves(costs_.size());
  for (std::size_t index = 0; index < frame.commands(); ++index) {
    const auto [pass, size] = command(frame, index);
    waves[pass] += costs_[pass].waves(size);
  }
  return waves;
}

double Pacer::estimate(const Frame& frame) const {
  double total = 0;
  for (std::size_t index = 0; index < frame.commands(); ++index) {
    const auto [pass, size] = command(frame, index);
    total += costs_[pass].waves(size) * costs_[pass].per_wave;
  }
  return total;
}

Pacer::Remaining Pacer::remaining(const Cursor& cursor) const {
  Remaining time;
  for (std::size_t pass = 0; pass < costs_.size(); ++pass) {
    const double waves = cursor.waves_left[pass];
    time.at_most += waves * costs_[pass].per_wave;
    time.likely += waves * costs_[costs_[pass].measured ? pass : cursor.latest_pass].per_wave;
  }
  return time;
}

bool Pacer::is_short(const Frame& frame) const {
  return frame.commands() <= most_commands_ && estimate(frame) < budget;
}

Pacer::Submission Pacer::next_part(const Frame& frame, Cursor& cursor) const {
  Submission part{Frame(plan_, {}), Waves(costs_.size())};
  part.frame.position.first = cursor.index == 0 && cursor.done == 0;
  while (cursor.index < frame.commands() && part.frame.commands() < most_commands_) {
    const auto [pass, size] = command(frame, cursor.index);
    const Cost& cost = costs_[pass];
    const double free_time = budget - part.estimated;
    if (free_time < cost.per_wave && part.frame.commands() != 0) break;
    const std::size_t taken =
        part.frame.add_part(frame, cursor.index, cursor.done, cost.most_in_part(size, free_time));
    part.waves[pass] += cost.waves(taken);
    part.estimated += cost.waves(taken) * cost.per_wave;
    cursor.waves_left[pass] -= cost.waves(size) * static_cast<double>(taken) /
                               static_cast<double>(std::max<std::size_t>(size, 1));
    cursor.latest_pass = pass;
    cursor.done += taken;
    if (cursor.done < size) break;
    part.ended.push_back(pass);
    cursor.done = 0;
    ++cursor.index;
  }
  part.frame.position.last = cursor.index == frame.commands();
  return part;
}

void Pacer::run_in_parts(const Frame& frame, const RunPart& run_part) {
  Cursor cursor{waves_of(frame)};
  Waves waves_run(costs_.size());
  std::vector<double> times(costs_.size());
  double total = 0;
  do {
    const Remaining time_left = remaining(cursor);
    const Submission part = next_part(frame, cursor);
    const double measured = run_part(part.frame, time_left);
    total += measured;
    for (std::size_t pass = 0; pass < costs_.size(); ++pass) {
      if (part.waves[pass] == 0) continue;
      waves_run[pass] += part.waves[pass];
      times[pass] += measured * part.waves[pass] * costs_[pass].per_wave / part.estimated;
      costs_[pass].note(part.waves[pass], part.estimated, measured);
    }
    for (const std::size_t pass : part.ended)
      costs_[pass].mean_per_wave = std::max(times[pass] / waves_run[pass], least_estimate);
  } while (cursor.index < frame.commands());
  if (total < budget) note_whole_frame(frame, total);
}

void Pacer::note_whole_frame(const Frame& frame, double milliseconds) {
  const Waves waves = waves_of(frame);
  const double estimated = estimate(frame);
  for (std::size_t pass = 0; pass < costs_.size(); ++pass) {
    double& per_wave = costs_[pass].per_wave;
    if (waves[pass] == 0) continue;
    per_wave = std::max(per_wave * milliseconds / estimated, least_estimate);
    costs_[pass].mean_per_wave = per_wave;
  }
}

void Pacer::expect_slowdown(double factor) {
  // One wave in a part is as cautious as it gets.
  const auto slow_down = [&](double& time) {
    time = std::max(time, std::min(time * factor, budget));
  };
  for (Cost& cost : costs_) {
    slow_down(cost.per_wave);
    if (cost.mean_per_wave) slow_down(*cost.mean_per_wave);
  }
}

}  // namespace app
