#pragma once

#include "backends/backend.hpp"
#include "devices/cuda/executor.hpp"

namespace app {

/// A backend whose kernels run on a CUDA stream.
class CudaBackend : public Backend {
 public:
  void finish() final {
    executor().finish();  // If a kernel has faulted, graphics would wait for it in vain.
    Backend::finish();
  }

  Footprint footprint(KernelId id) final { return executor().footprint(id); }

 protected:
  [[nodiscard]] virtual cuda::Executor& executor() = 0;

  std::span<BoundsViolation> bounds_reports() final { return executor().bounds_reports(); }

  ResourceMemory& memory_for(ResourceId id, Use use) override {
    if (renderer().locations().location(id) == Location::cuda) return executor().storage();
    return Backend::memory_for(id, use);
  }

  void separate_hand_over(Timing& timing) override {
    const double away = std::exchange(timing.compute, executor().take_compute_time());
    const double left = away - timing.compute - computed_ahead_;
    computed_ahead_ = std::max(-left, 0.0);
    timing.hand_over = std::max(left, 0.0);
  }

 private:
  /// On a ring, one visit computes several frames, and their time is not that visit's hand-over.
  double computed_ahead_ = 0;
};

}  // namespace app
