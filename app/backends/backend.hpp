#pragma once

#include "backends/stage.hpp"

namespace app {

namespace cuda {
class Executor;
}

/// One plan, running on one route between compute and graphics. Resources start as zeros.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Queues the frame. The host waits only to limit the frames in flight.
  virtual void run(const Frame& frame) = 0;

  [[nodiscard]] virtual Stage& stage() = 0;

  [[nodiscard]] Array read(ResourceId id);
  void write(ResourceId id, const Array& array);
  void finish();

  /// Of the frames that finished since the last call, if RunOptions::timed.
  std::vector<Timing> take_timings();

 protected:
  /// Null where kernels run on the graphics device.
  [[nodiscard]] virtual cuda::Executor* executor() { return nullptr; }
};

}  // namespace app
