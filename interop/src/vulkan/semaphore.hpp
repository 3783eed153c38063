#pragma once

#include <tandem/handle.hpp>

#include "core/os_handle.hpp"
#include "vulkan/timeline_tracker.hpp"

namespace tandem::vulkan::detail {

/// The order of one semaphore's signals and waits, as far as the library has seen them submitted.
class Turns {
 public:
  explicit Turns(bool timeline) : timeline_(timeline) {}

  /// Both throw ErrorCode::out_of_order.
  void require_can_wait() const;
  void require_can_signal(std::uint64_t value) const;

  /// Throws it if `stream` would reach this signal only after a wait for as high a value.
  void require_above_waits(cudaStream_t stream, std::uint64_t value) const;
  [[nodiscard]] bool can_signal(std::uint64_t value) const noexcept;

  void waited(std::uint64_t value, cudaStream_t stream = nullptr) noexcept;
  void signalled(std::uint64_t value) noexcept;

 private:
  bool timeline_;
  mutable std::mutex mutex_;
  bool pending_ = false;
  std::uint64_t last_signal_ = 0;
  std::uint64_t last_wait_ = 0;
  cudaStream_t last_waiter_ = nullptr;
};

/// An exportable semaphore and CUDA's import of it.
class SemaphoreState {
 public:
  SemaphoreState(std::shared_ptr<Device> owner, bool is_timeline);
  SemaphoreState(const SemaphoreState&) = delete;
  SemaphoreState& operator=(const SemaphoreState&) = delete;

  /// See make_state.
  bool retire() noexcept;

  [[nodiscard]] tandem::detail::os::Handle export_handle() const;

  std::shared_ptr<Device> device;
  bool timeline;
  Turns turns;
  VkSemaphore handle = VK_NULL_HANDLE;
  Owned owned;
  CudaHandle<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> imported;
  /// Null for a binary semaphore.
  std::unique_ptr<TimelineTracker> tracker;
};

}  // namespace tandem::vulkan::detail
