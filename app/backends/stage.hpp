#pragma once

#include <utility>

#include "backends/placement.hpp"
#include "compile/source.hpp"
#include "scene/frame.hpp"

namespace app {

struct RunOptions {
  Math math = Math::fast;
  unsigned frames_in_flight = 2;
  /// Measures each frame on the GPU, which costs a few microseconds.
  bool timed = false;
  /// Launches a user's CUDA kernels like built-in ones: a fault is neither named nor waited for.
  bool trusted = false;
  /// A stray index is left for Backend::take_stray(), rather than thrown.
  bool outlives_strays = false;

  bool operator==(const RunOptions&) const = default;
};

/// One frame's GPU time, in milliseconds.
struct Timing {
  double compute = 0;
  double hand_over = 0;
  double drawing = 0;
};

/// A timed frame takes a GPU timestamp at each of these.
enum class Mark : unsigned { begin, before_compute, after_compute, end };
inline constexpr unsigned marks_per_frame = 4;

/// A plan's resources and drawings on one graphics device. The plan must outlive it.
class Stage {
 public:
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Both wait for earlier frames.
  virtual void read(ResourceId id, std::span<std::byte> bytes) = 0;
  virtual void write(ResourceId id, std::span<const std::byte> bytes) = 0;

  /// read(), for a caller that needs no whole copy. A stage that can do without one overrides it.
  virtual void read_in_parts(ResourceId id, const Sink& sink) {
    std::vector<std::byte> whole(plan_.resources[id].bytes());
    read(id, whole);
    sink(whole);
  }

  /// Waits for every frame.
  virtual void finish() = 0;

  /// Of the frames that finished since the last call. All that lies between the draws is `compute`.
  std::vector<Timing> take_timings() { return std::exchange(timings_, {}); }

  void set_timed(bool timed) {
    finish();
    options_.timed = timed;
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] const RunOptions& options() const { return options_; }

  /// The copy of the shared resources that the latest frame uses.
  [[nodiscard]] unsigned slot() const { return in_flight_index() % placement_.slots(); }

 protected:
  Stage(const Plan& plan, Placement placement, const RunOptions& options)
      : hazards(plan), plan_(plan), placement_(std::move(placement)), options_(options) {}

  void next_frame() { ++frames_; }
  [[nodiscard]] unsigned in_flight_index() const {
    return static_cast<unsigned>(frames_ % options_.frames_in_flight);
  }
  [[nodiscard]] unsigned copy_of(ResourceId id) const { return slot() % placement_.copies(id); }

  void add_timing(const std::array<std::uint64_t, marks_per_frame>& ticks,
                  double nanoseconds_per_tick) {
    const auto after = [&](std::size_t mark) {
      return static_cast<double>(ticks[mark + 1] - ticks[mark]) * nanoseconds_per_tick * 1e-6;
    };
    timings_.push_back({.compute = after(1), .drawing = after(0) + after(2)});
  }

  Hazards hazards;

 private:
  const Plan& plan_;
  Placement placement_;
  RunOptions options_;
  std::uint64_t frames_ = 0;
  std::vector<Timing> timings_;
};

}  // namespace app
