#pragma once

#include "devices/bounds_reports.hpp"
#include "devices/cuda/fault_watch.hpp"
#include "devices/cuda/loaded_kernels.hpp"
#include "devices/cuda/stopwatch.hpp"
#include "devices/cuda/storage.hpp"
#include "devices/footprint.hpp"
#include "devices/renderer.hpp"

namespace app::cuda {

/// Launches a plan's kernels on a stream of its own.
class Executor {
 public:
  /// The renderer says which resources are CUDA's alone, and whether frames are timed.
  Executor(int ordinal, const RunSetup& setup, const Renderer& renderer);

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] Storage& storage() { return storage_; }

  /// Gives a shared resource's pointer or surface to the launches that follow.
  void bind(ResourceId id, std::uint64_t handle) { handles_[id] = handle; }
  /// Gives the resource memory of CUDA's own instead.
  void allocate(ResourceId id) { bind(id, storage_.allocate(id)); }
  void launch(std::span<const Dispatch> dispatches);

  void finish() { tandem::check(cudaStreamSynchronize(stream())); }
  /// Waits like finish(), for destructors. An error is left for lost_device() to find.
  void drain() noexcept { tandem::discard(cudaStreamSynchronize(stream())); }

  /// Returns the milliseconds of the oldest timed launch() not yet taken.
  double take_compute_time() { return stopwatch_.take(); }

  [[nodiscard]] Footprint footprint(KernelId id) const { return kernels_.footprint(id); }
  [[nodiscard]] std::span<BoundsViolation> bounds_reports() const { return reports_; }

 private:
  void enqueue(std::span<const Dispatch> dispatches);

  const Plan& plan_;
  const RunOptions& options_;
  tandem::UniqueStream stream_;
  LoadedKernels kernels_;
  Storage storage_;
  std::vector<std::uint64_t> handles_;
  PinnedMemory report_memory_;
  std::span<BoundsViolation> reports_;
  /// This is set for a user's native kernels, whose indices are not checked. A fault is then met at
  /// once, and leaves no graphics work waiting for a signal that never comes.
  bool waits_for_kernels_;
  Stopwatch stopwatch_{stream()};
  FaultWatch faults_;
};

}  // namespace app::cuda
