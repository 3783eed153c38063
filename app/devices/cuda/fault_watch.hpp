#pragma once

#include <tandem/handle.hpp>

#include "devices/device_loss.hpp"
#include "plan/plan.hpp"

namespace app::cuda {

/// Notices that a kernel has faulted or the context is gone, and names the pass where it can.
class FaultWatch {
 public:
  /// The plan and the stream must outlive it. The pass is named only with `attribute_faults`, since
  /// that costs time in every frame.
  FaultWatch(const Plan& plan, int ordinal, cudaStream_t stream, bool attribute_faults);

  /// Call it before each launch.
  void announce(KernelId id);

 private:
  [[nodiscard]] std::optional<DeviceLoss> probe() const;

  const Plan& plan_;
  int ordinal_;
  cudaStream_t stream_;
  /// Host memory, which outlives the context: the stream counts the kernel it has reached from 1.
  tandem::CudaHandle<void*, cudaFreeHost> reached_;
  std::optional<KernelId> announced_;
  DeviceLossProbe probe_;
};

}  // namespace app::cuda
