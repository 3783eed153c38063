#pragma once

#include <tandem/vulkan/context.hpp>

namespace tandem::vulkan {

namespace detail {
class SemaphoreState;
}

/// A timeline semaphore that both sides can signal and wait for. It starts at 0.
class Timeline {
 public:
  explicit Timeline(const Context& context);

  [[nodiscard]] VkSemaphore handle() const;
  [[nodiscard]] std::uint64_t value() const;

  /// Blocks the host until `value` is reached. Throws ErrorCode::timeout if that takes longer than
  /// the Context allows.
  void wait(std::uint64_t value) const;

 private:
  friend struct detail::Internals;
  std::shared_ptr<detail::SemaphoreState> state_;
};

/// A binary semaphore, for one direction. Signals and waits must be submitted in turn, the signal
/// first; whichever API breaks that order gets ErrorCode::out_of_order.
class Semaphore {
 public:
  explicit Semaphore(const Context& context);

  /// The handle, for one vkQueueSubmit that signals it. Submit that before anything waits.
  [[nodiscard]] VkSemaphore to_signal() const;
  /// The handle, for one vkQueueSubmit that waits for it.
  [[nodiscard]] VkSemaphore to_wait() const;

 private:
  friend struct detail::Internals;
  std::shared_ptr<detail::SemaphoreState> state_;
};

/// A value on a timeline, or a binary semaphore's next signal.
class SyncPoint {
 public:
  SyncPoint(const Timeline& timeline, std::uint64_t value);
  SyncPoint(const Semaphore& semaphore);

  /// For a hand-over that the caller orders in some other way, such as a host wait.
  static SyncPoint none() { return {}; }

 private:
  friend class Access;
  SyncPoint() = default;

  std::shared_ptr<detail::SemaphoreState> semaphore_;
  std::uint64_t value_ = 0;
};

struct HandOver {
  SyncPoint wait;    ///< Graphics signals this after releasing the resources.
  SyncPoint signal;  ///< Graphics waits for this before acquiring them.
};

/// Makes the stream wait for graphics, and signal it when the Access ends, even by an exception.
/// The host never blocks.
class Access : public tandem::Access {
 public:
  Access(cudaStream_t stream, std::span<const ResourceRef> resources, const HandOver& hand_over);
  Access(cudaStream_t stream, std::initializer_list<ResourceRef> resources,
         const HandOver& hand_over)
      : Access(stream, std::span(resources.begin(), resources.size()), hand_over) {}
  ~Access();  // NOLINT(bugprone-derived-method-shadowing-base-method)

  /// Signals now and throws if that fails, which the destructor cannot. If another Access has
  /// meanwhile put this signal out of order, it is left out, and this throws
  /// ErrorCode::out_of_order.
  void end();

 private:
  [[nodiscard]] cudaError_t signal() noexcept;

  HandOver hand_over_;
};

}  // namespace tandem::vulkan
