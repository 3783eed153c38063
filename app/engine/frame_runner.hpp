#pragma once

#include <chrono>

#include "backends/backend.hpp"
#include "engine/pacer.hpp"

namespace app {

/// How far a frame that is sent in several submissions has come.
struct FrameProgress {
  /// Counts the reports about this frame, from 1.
  std::size_t reports = 0;
  double seconds = 0;
  /// An estimate.
  double seconds_left = 0;
  /// The share of the time that has passed, from 0 to 1.
  double share_done = 0;
  /// Cancelling now would bring back the state from before the frame. This is false only for a
  /// frame that was expected to end within a second.
  bool can_undo = true;
  /// The host is still making the scene's first state, and only `seconds` is known.
  bool preparing = false;

  /// Returns a text such as "12% done, about 3 min left".
  [[nodiscard]] std::string describe() const;
};

/// Is called between a frame's submissions, while the device is idle. Returns false to cancel.
using FrameMonitor = std::function<bool(const FrameProgress&)>;

/// A FrameMonitor cancelled the frame. Outputs, such as the picture, may be partly written.
struct FrameCancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the frame was cancelled"; }
};

/// Returns the resource's initial data. A large scene's can take seconds to make, so the monitor,
/// if there is one, is called meanwhile and may cancel.
Array make_initial(const Resource& resource, const FrameMonitor& monitor);

/// Sends frames to a backend: a short one whole, and a long one in parts.
class FrameRunner {
 public:
  /// The backend must outlive it.
  FrameRunner(Backend& backend, const DeviceTraits& device)
      : backend_(backend), pacer_(backend.renderer().plan(), device) {}

  /// Queues a short frame, and waits for a long one. Without a monitor, the progress of a very long
  /// frame goes to the standard error.
  void run(const Frame& frame, const FrameMonitor& monitor);

  void expect_slowdown(double factor) { pacer_.expect_slowdown(factor); }

 private:
  using Clock = std::chrono::steady_clock;

  void run_in_parts(const Frame& frame, const FrameMonitor& monitor);

  Backend& backend_;
  Pacer pacer_;
  Clock::time_point last_run_;
};

}  // namespace app
