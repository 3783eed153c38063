#pragma once

#include <atomic>
#include <vector>

#include "vulkan/device.hpp"

namespace tandem::vulkan::detail {

/// The waits and signals that CUDA has queued on one timeline. The device knows of it while it
/// lives.
class TimelineTracker {
 public:
  TimelineTracker(Device& device, VkSemaphore semaphore);
  TimelineTracker(const TimelineTracker&) = delete;
  TimelineTracker& operator=(const TimelineTracker&) = delete;
  ~TimelineTracker();

  void add_wait(std::uint64_t value) noexcept { add(waits_, value); }
  void add_signal(std::uint64_t value) noexcept { add(signals_, value); }

  [[nodiscard]] std::uint64_t value() const;
  /// Waits on the host for the device's timeout, and describes the miss if `target` does not come.
  [[nodiscard]] std::optional<std::string> await(std::uint64_t target) const;
  /// The lowest value that CUDA waits for and that has not come.
  [[nodiscard]] std::optional<std::uint64_t> next_wait() const;

  /// Signals next_wait() from the host, and returns true, unless CUDA has a signal pending that is
  /// no higher. Vulkan must have none pending: a host signal has to stay below them all.
  bool cancel_next_wait();

  /// The owner has destroyed the timeline, so no Vulkan submission can be pending on it.
  std::atomic<bool> abandoned = false;
  /// The last value that did not come in time. The device's mutex guards it.
  std::uint64_t overdue = 0;

 private:
  using Values = std::vector<std::uint64_t>;

  void add(Values& values, std::uint64_t value) noexcept;
  [[nodiscard]] std::optional<std::uint64_t> lowest_above(const Values& values,
                                                          std::uint64_t reached) const;

  Device& device_;
  VkSemaphore semaphore_;
  mutable std::mutex mutex_;
  Values waits_;
  Values signals_;
};

}  // namespace tandem::vulkan::detail
