#pragma once

#include <optional>

#include "backends/bounds_reports.hpp"
#include "backends/stage.hpp"

namespace app {

namespace cuda {
class Executor;
}

/// What a compiled kernel takes of an SM, as far as its API tells.
struct Footprint {
  std::optional<unsigned> registers;
  std::optional<std::size_t> shared_bytes;
  /// The share of an SM's warps that can be resident, from 0 to 1.
  std::optional<double> occupancy;
};

/// One plan, running on one route between compute and graphics. Resources start as zeros.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Queues the frame, or a part of one. The host waits only to limit the frames in flight.
  virtual void run(const Frame& frame) = 0;

  [[nodiscard]] virtual Stage& stage() = 0;

  /// Makes sure that the graphics device owns the latest frame's shared resources.
  virtual void take_back() {}

  [[nodiscard]] Array read(ResourceId id);
  void read_in_parts(ResourceId id, const Sink& sink);
  void write(ResourceId id, const Array& array);
  void finish();
  /// Tells once of an index that a checked kernel has used outside its array.
  std::optional<std::string> take_stray();
  /// Throws that instead, unless RunOptions::outlives_strays. Reading and finishing do so too.
  void require_in_bounds();

  /// Of the frames that finished since the last call, if RunOptions::timed.
  std::vector<Timing> take_timings();

  /// What the latest frame moved through host memory, in both directions together.
  [[nodiscard]] virtual std::size_t bytes_copied() const { return 0; }

  /// May compile the kernel again, so it is not for every frame.
  [[nodiscard]] virtual Footprint footprint(KernelId id);

 protected:
  /// Null where kernels run on the graphics device.
  [[nodiscard]] virtual cuda::Executor* executor() { return nullptr; }

  /// One for each kernel, or none.
  [[nodiscard]] virtual std::span<BoundsViolation> bounds_reports();
  /// Whose memory read() or write() must use for the resource.
  [[nodiscard]] virtual Memory memory_for(ResourceId id, Use use);

  /// Of the oldest timed frame, given how long graphics stood still beyond its kernels' time.
  virtual double take_hand_over_time(double beyond_compute);

 private:
  /// On a ring, one visit computes several frames: their time is not that visit's hand-over.
  double computed_ahead_ = 0;
  /// The sum over the parts of the frame that take_timings() has reached.
  Timing frame_so_far_;
  bool told_of_stray_ = false;
};

}  // namespace app
