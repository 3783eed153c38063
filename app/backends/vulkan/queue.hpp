#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <deque>
#include <set>
#include <string>

namespace app::vulkan {

/// A semaphore, or none. The value matters only for a timeline.
struct Signal {
  vk::Semaphore semaphore;
  std::uint64_t value = 0;
};

/// One queue, with one command buffer open at a time. Submissions are numbered from 1.
class Queue {
 public:
  /// `checkpoints` says that VK_NV_device_diagnostic_checkpoints is enabled.
  Queue(const vk::raii::Device& device, std::uint32_t family, bool checkpoints);

  [[nodiscard]] const vk::raii::Queue& handle() const { return queue_; }
  [[nodiscard]] std::uint32_t family() const { return family_; }

  /// The open command buffer.
  const vk::raii::CommandBuffer& commands();
  /// Submits it and returns the submission's number.
  std::uint64_t submit(Signal wait = {}, Signal signal = {});
  void wait_for(std::uint64_t submission);

  /// Drops what was recorded but not submitted, and waits for the rest. For destructors.
  void drain() noexcept;

  /// Lets a loss of the device during the commands that follow be put down to this pass.
  void record_checkpoint(const std::string& pass);
  /// Orders every earlier access before every later one.
  void record_barrier();
  void record_transition(vk::Image image, vk::ImageAspectFlags aspect, vk::ImageLayout from,
                         vk::ImageLayout to);

 private:
  struct Submitted {
    vk::raii::CommandBuffer commands;
    std::uint64_t number;
  };

  [[noreturn]] void give_up_device() const noexcept;

  const vk::raii::Device& device_;
  std::uint32_t family_;
  bool checkpoints_;
  /// Checkpoints point into these, and may outlive a plan.
  std::set<std::string> passes_;
  vk::raii::Queue queue_;
  vk::raii::Semaphore progress_;
  vk::raii::CommandPool pool_;
  vk::raii::CommandBuffer open_{nullptr};
  std::deque<Submitted> submitted_;
  std::uint64_t last_ = 0;
  std::uint64_t finished_ = 0;
};

}  // namespace app::vulkan
