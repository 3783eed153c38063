#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <deque>

namespace app::vulkan {

/// A semaphore, or none. The value matters only for a timeline.
struct Signal {
  vk::Semaphore semaphore;
  std::uint64_t value = 0;
};

/// One queue, with one command buffer open at a time. Submissions are numbered from 1.
class Queue {
 public:
  Queue(const vk::raii::Device& device, std::uint32_t family);

  [[nodiscard]] const vk::raii::Queue& handle() const { return queue_; }
  [[nodiscard]] std::uint32_t family() const { return family_; }

  /// Returns the open command buffer.
  const vk::raii::CommandBuffer& commands();
  /// Submits it and returns the submission's number.
  std::uint64_t submit(Signal wait = {}, Signal signal = {});
  void wait_for(std::uint64_t submission);

  /// Drops what was recorded but not submitted, and waits for the rest. Destructors call it.
  void drain() noexcept;

  /// Orders every earlier access before every later one.
  void record_barrier();
  /// Lets the host read every earlier write, once it has waited for the submission.
  void record_host_barrier();
  void record_transition(vk::Image image, vk::ImageAspectFlags aspect, vk::ImageLayout from,
                         vk::ImageLayout to);

 private:
  struct Submitted {
    vk::raii::CommandBuffer commands;
    std::uint64_t number;
  };

  const vk::raii::Device& device_;
  std::uint32_t family_;
  vk::raii::Queue queue_;
  vk::raii::Semaphore progress_;
  vk::raii::CommandPool pool_;
  vk::raii::CommandBuffer open_{nullptr};
  std::deque<Submitted> submitted_;
  std::uint64_t last_ = 0;
  std::uint64_t finished_ = 0;
};

}  // namespace app::vulkan
