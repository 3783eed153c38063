#pragma once

#include <tandem/handle.hpp>

#include <array>

#include "core/os_handle.hpp"
#include "vulkan/device.hpp"

namespace tandem::vulkan::detail {

/// The order of one semaphore's signals and waits, as far as the library has seen them submitted.
class Turns {
 public:
  explicit Turns(bool timeline) : timeline_(timeline) {}

  /// Both throw ErrorCode::out_of_order.
  void require_can_wait() const;
  void require_can_signal(std::uint64_t value) const;

  void waited(std::uint64_t value) noexcept;
  void signalled(std::uint64_t value) noexcept;

  /// The latest timeline values that CUDA was told to wait for, lowest first, padded with zeros.
  using Awaited = std::array<std::uint64_t, 64>;
  [[nodiscard]] Awaited awaited() const;

 private:
  bool timeline_;
  mutable std::mutex mutex_;
  bool pending_ = false;
  std::uint64_t last_signal_ = 0;
  Awaited awaited_{};
  std::size_t waits_ = 0;
};

/// An exportable semaphore and CUDA's import of it.
class SemaphoreState {
 public:
  SemaphoreState(std::shared_ptr<Device> owner, bool is_timeline);
  SemaphoreState(const SemaphoreState&) = delete;
  SemaphoreState& operator=(const SemaphoreState&) = delete;
  ~SemaphoreState();

  [[nodiscard]] tandem::detail::os::Handle export_handle() const;
  [[nodiscard]] std::uint64_t value() const;

  /// Waits on the host, and describes the miss if `target` does not come.
  [[nodiscard]] std::optional<std::string> await(std::uint64_t target,
                                                 std::chrono::milliseconds patience) const;
  /// This timeline's part of Device::unblock_streams.
  void unblock_streams(std::optional<std::string>& first_miss) const;

  std::shared_ptr<Device> device;
  bool timeline;
  Turns turns;
  VkSemaphore handle = VK_NULL_HANDLE;
  Owned owned;
  CudaHandle<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> imported;
};

}  // namespace tandem::vulkan::detail
