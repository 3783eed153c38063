#pragma once

#include <optional>

#include "plan/frame.hpp"

namespace app {

/// Divides a long frame into short submissions, because a desktop's driver resets the GPU when one
/// runs for seconds. It estimates each pass's time from the submissions that it has measured, and
/// assumes the worst of a pass that has not run yet. Times are in milliseconds.
///
/// Its unit of work is a wave: as many blocks or vertices as it takes to fill the device. A smaller
/// part would take just as long, so no pass is divided further than that.
class Pacer {
 public:
  /// The time that a submission should stay within.
  static constexpr double budget = 100;

  /// The time that a frame still needs.
  struct Remaining {
    double at_most = 0;
    /// Takes the passes that have not run yet to be as fast as the latest one.
    double likely = 0;
  };

  /// Runs a part of a frame, waits for it, and returns its time. `remaining` includes the part.
  using RunPart = std::function<double(const Frame& part, Remaining remaining)>;

  /// The plan must outlive it.
  Pacer(const Plan& plan, const DeviceTraits& device);

  /// Tells whether the frame is known to be short enough for one submission.
  [[nodiscard]] bool is_short(const Frame& frame) const;
  /// Together, the parts run every block and vertex of the frame once, in the frame's order.
  void run_in_parts(const Frame& frame, const RunPart& run_part);

  /// Corrects the estimates of the frame's passes, so that they add up to `milliseconds`.
  void note_whole_frame(const Frame& frame, double milliseconds);
  /// Every pass may have become slower by this factor.
  void expect_slowdown(double factor);

 private:
  struct Cost {
    std::size_t wave_size = 1;
    /// An upper bound from the latest parts.
    double per_wave = budget;
    /// The mean over whole dispatches or draws, once one has ended.
    std::optional<double> mean_per_wave;
    bool measured = false;

    [[nodiscard]] double waves(std::size_t size) const;
    /// Returns how much of a command of this size may go into one part, given the time that is
    /// free.
    [[nodiscard]] std::size_t most_in_part(std::size_t size, double free_time) const;
    /// Learns from a part's estimated and measured times.
    void note(double own_waves, double estimated, double taken);
  };

  /// A frame's draw or dispatch, with the index of its cost and its size in vertices or blocks.
  struct Command {
    std::size_t pass;
    std::size_t size;
  };

  /// A number of waves for each pass.
  using Waves = std::vector<double>;

  /// How much of a frame has gone into parts.
  struct Cursor {
    Waves waves_left;
    std::size_t index = 0;
    std::size_t done = 0;  ///< Blocks or vertices of the command at `index`.
    std::size_t latest_pass = 0;
  };

  struct Submission {
    Frame frame;
    Waves waves;
    double estimated = 0;
    /// The pass of each command that ends in this part.
    std::vector<std::size_t> ended;
  };

  [[nodiscard]] Command command(const Frame& frame, std::size_t index) const;
  [[nodiscard]] Waves waves_of(const Frame& frame) const;
  [[nodiscard]] double estimate(const Frame& frame) const;
  [[nodiscard]] Remaining remaining(const Cursor& cursor) const;
  [[nodiscard]] Submission next_part(const Frame& frame, Cursor& cursor) const;

  const Plan& plan_;
  std::size_t most_commands_;
  /// The plan's kernels, then its drawings.
  std::vector<Cost> costs_;
};

}  // namespace app
