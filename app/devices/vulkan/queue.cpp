#include "devices/vulkan/queue.hpp"

#include <chrono>
#include <thread>

#include "devices/device_loss.hpp"

namespace app::vulkan {
namespace {

constexpr auto all_commands = vk::PipelineStageFlagBits2::eAllCommands;
constexpr auto any_access = vk::AccessFlagBits2::eMemoryRead | vk::AccessFlagBits2::eMemoryWrite;

vk::raii::Semaphore create_timeline(const vk::raii::Device& device) {
  const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
  return device.createSemaphore({.pNext = &type});
}

vk::SemaphoreSubmitInfo submit_info(Signal signal) {
  return {.semaphore = signal.semaphore, .value = signal.value, .stageMask = all_commands};
}

void record_barrier_to(Queue& queue, vk::PipelineStageFlags2 stages, vk::AccessFlags2 access) {
  const vk::MemoryBarrier2 barrier{.srcStageMask = all_commands,
                                   .srcAccessMask = vk::AccessFlagBits2::eMemoryWrite,
                                   .dstStageMask = stages,
                                   .dstAccessMask = access};
  queue.commands().pipelineBarrier2(vk::DependencyInfo{}.setMemoryBarriers(barrier));
}

DeviceLoss record_loss() {
  return record_device_loss(
      {Driver::vulkan, "Vulkan lost its device: a kernel faulted, or the GPU was reset"});
}

}  // namespace

Queue::Queue(const vk::raii::Device& device, std::uint32_t family)
    : device_(device),
      family_(family),

      queue_(device.getQueue(family, 0)),
      progress_(create_timeline(device)),
      pool_(device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                                      .queueFamilyIndex = family})) {}

const vk::raii::CommandBuffer& Queue::commands() {
  if (*open_) return open_;
  if (!submitted_.empty() && submitted_.front().number <= finished_) {
    open_ = std::move(submitted_.front().commands);
    submitted_.pop_front();
  } else {
    open_ = std::move(
        device_.allocateCommandBuffers({.commandPool = pool_, .commandBufferCount = 1}).front());
  }
  open_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  return open_;
}

std::uint64_t Queue::submit(Signal wait, Signal signal) try {
  commands().end();
  const vk::CommandBufferSubmitInfo buffer{.commandBuffer = open_};
  const vk::SemaphoreSubmitInfo waits = submit_info(wait);
  const std::array signals{submit_info({progress_, last_ + 1}), submit_info(signal)};
  queue_.submit2(vk::SubmitInfo2{.waitSemaphoreInfoCount = wait.semaphore ? 1U : 0U,
                                 .pWaitSemaphoreInfos = &waits,
                                 .commandBufferInfoCount = 1,
                                 .pCommandBufferInfos = &buffer,
                                 .signalSemaphoreInfoCount = signal.semaphore ? 2U : 1U,
                                 .pSignalSemaphoreInfos = signals.data()});
  submitted_.push_back({std::exchange(open_, nullptr), ++last_});
  return last_;
} catch (const vk::DeviceLostError&) {
  throw record_loss();
}

void Queue::wait_for(std::uint64_t submission) try {
  if (submission <= finished_) return;
  // Waking from a sleep takes longer than a short frame, so poll for a moment first.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  while (std::chrono::steady_clock::now() < patience) {
    finished_ = progress_.getCounterValue();
    if (submission <= finished_) return;
    std::this_thread::yield();
  }
  const vk::SemaphoreWaitInfo info{
      .semaphoreCount = 1, .pSemaphores = &*progress_, .pValues = &submission};
  // A wait may outlast the device. An empty submission makes the driver say that it is lost.
  constexpr std::uint64_t half_a_second = 500'000'000;
  while (device_.waitSemaphores(info, half_a_second) == vk::Result::eTimeout)
    queue_.submit2(vk::SubmitInfo2{});
  finished_ = submission;
} catch (const vk::DeviceLostError&) {
  throw record_loss();
}

void Queue::drain() noexcept {
  open_.clear();
  // Its other failures are for want of memory, which a destructor can do nothing about.
  if (device_.getDispatcher()->vkQueueWaitIdle(*queue_) == VK_ERROR_DEVICE_LOST) record_loss();
  finished_ = last_;
}

void Queue::record_barrier() { record_barrier_to(*this, all_commands, any_access); }

void Queue::record_host_barrier() {
  record_barrier_to(*this, vk::PipelineStageFlagBits2::eHost, vk::AccessFlagBits2::eHostRead);
}

void Queue::record_transition(vk::Image image, vk::ImageAspectFlags aspect, vk::ImageLayout from,
                              vk::ImageLayout to) {
  const vk::ImageMemoryBarrier2 barrier{
      .srcStageMask = all_commands,
      .srcAccessMask = vk::AccessFlagBits2::eMemoryWrite,
      .dstStageMask = all_commands,
      .dstAccessMask = any_access,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = {aspect, 0, vk::RemainingMipLevels, 0, vk::RemainingArrayLayers}};
  commands().pipelineBarrier2(vk::DependencyInfo{}.setImageMemoryBarriers(barrier));
}

}  // namespace app::vulkan
