// Both halves of a hand-over: Vulkan's ownership barriers, and CUDA's wait and signal.

#include "core/scratch.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/semaphore.hpp"

namespace tandem::vulkan {
namespace {

using detail::Internals;
using detail::Resource;
using tandem::detail::fail;

constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

struct Barrier {
  std::uint32_t from = VK_QUEUE_FAMILY_IGNORED;
  std::uint32_t to = VK_QUEUE_FAMILY_IGNORED;
  VkImageLayout old_layout = VK_IMAGE_LAYOUT_GENERAL;
  VkImageLayout new_layout = VK_IMAGE_LAYOUT_GENERAL;
};

void record(const Context& context, VkCommandBuffer commands,
            std::span<const ResourceRef> resources, const Barrier& barrier) {
  const detail::Device& device = *Internals::device(context);
  const bool transfers = barrier.from != barrier.to;
  if (!transfers && barrier.old_layout == barrier.new_layout) return;
  const auto filled = [&](auto each) {
    each.srcAccessMask = barrier.from == VK_QUEUE_FAMILY_EXTERNAL ? 0 : any_access;
    each.dstAccessMask = barrier.to == VK_QUEUE_FAMILY_EXTERNAL ? 0 : any_access;
    each.srcQueueFamilyIndex = barrier.from;
    each.dstQueueFamilyIndex = barrier.to;
    return each;
  };
  tandem::detail::Scratch<VkBufferMemoryBarrier> buffers;
  tandem::detail::Scratch<VkImageMemoryBarrier> images;
  for (const SharedResource& resource : resources) {
    const Resource& state = Resource::of(resource);
    if (state.device->handle != device.handle) {
      fail(ErrorCode::device_mismatch,
           "the resource is on another VkDevice: use the Context that made it");
    }
    if (state.image != VK_NULL_HANDLE) {
      images.items.push_back(filled(VkImageMemoryBarrier{
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .oldLayout = barrier.old_layout,
          .newLayout = barrier.new_layout,
          .image = state.image,
          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                               VK_REMAINING_ARRAY_LAYERS}}));
    } else if (transfers) {
      buffers.items.push_back(
          filled(VkBufferMemoryBarrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                       .buffer = state.buffer,
                                       .size = VK_WHOLE_SIZE}));
    }
  }
  device.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, buffers.count(),
                              buffers.items.data(), images.count(), images.items.data());
}

}  // namespace

// CUDA makes no layout transition, so images cross in GENERAL and change layout on Vulkan's side.
void Context::record_release(VkCommandBuffer commands, std::uint32_t queue_family,
                             std::span<const ResourceRef> resources, VkImageLayout layout) const {
  record(*this, commands, resources, {.old_layout = layout});
  record(*this, commands, resources, {.from = queue_family, .to = VK_QUEUE_FAMILY_EXTERNAL});
}

void Context::record_acquire(VkCommandBuffer commands, std::uint32_t queue_family,
                             std::span<const ResourceRef> resources, VkImageLayout layout) const {
  record(*this, commands, resources, {.from = VK_QUEUE_FAMILY_EXTERNAL, .to = queue_family});
  record(*this, commands, resources, {.new_layout = layout});
}

SyncPoint::SyncPoint(const Timeline& timeline, std::uint64_t value)
    : semaphore_(Internals::state(timeline)), value_(value) {}

SyncPoint::SyncPoint(const Semaphore& semaphore) : semaphore_(Internals::state(semaphore)) {}

Access::Access(cudaStream_t stream, std::span<const ResourceRef> resources,
               const HandOver& hand_over)
    : tandem::Access(stream, resources), hand_over_(hand_over) {
  for (const SharedResource& resource : resources) Resource::of(resource);
  const auto& [wait, signal] = hand_over_;

  // The signal is checked now, since a destructor could not report it.
  const bool one_semaphore = signal.semaphore_ && signal.semaphore_ == wait.semaphore_;
  if (one_semaphore && !signal.semaphore_->timeline) {
    fail(ErrorCode::out_of_order,
         "one binary semaphore cannot serve both directions, since graphics could take back its "
         "own signal: use one for each");
  }
  if (one_semaphore && signal.value_ <= wait.value_) {
    fail(ErrorCode::out_of_order,
         "a timeline cannot be signalled to {} after waiting for {}: signal a higher value",
         signal.value_, wait.value_);
  }
  if (signal.semaphore_) {
    signal.semaphore_->turns.require_can_signal(signal.value_);
    signal.semaphore_->turns.require_above_waits(stream, signal.value_);
  }

  if (!wait.semaphore_) return;
  wait.semaphore_->turns.require_can_wait();
  cudaExternalSemaphore_t semaphore = wait.semaphore_->imported.get();
  cudaExternalSemaphoreWaitParams parameters{};
  parameters.params.fence.value = wait.value_;
  check(cudaWaitExternalSemaphoresAsync(&semaphore, &parameters, 1, stream));
  wait.semaphore_->turns.waited(wait.value_, stream);
  if (wait.semaphore_->tracker) wait.semaphore_->tracker->add_wait(wait.value_);
}

Access::~Access() { discard(signal()); }

void Access::end() {
  const SyncPoint due = hand_over_.signal;
  const bool in_order = !due.semaphore_ || due.semaphore_->turns.can_signal(due.value_);
  check(signal());
  if (!in_order) due.semaphore_->turns.require_can_signal(due.value_);
}

cudaError_t Access::signal() noexcept {
  // The semaphores may die with this copy, which waits for CUDA: that must follow the signal.
  const HandOver ending = std::exchange(hand_over_, {SyncPoint::none(), SyncPoint::none()});
  cudaError_t status = cudaSuccess;
  // Another Access may have signalled since this one began, and a timeline must never go back.
  if (const auto& state = ending.signal.semaphore_;
      state && state->turns.can_signal(ending.signal.value_)) {
    cudaExternalSemaphore_t semaphore = state->imported.get();
    cudaExternalSemaphoreSignalParams parameters{};
    parameters.params.fence.value = ending.signal.value_;
    status = cudaSignalExternalSemaphoresAsync(&semaphore, &parameters, 1, stream());
    if (status == cudaSuccess) {
      state->turns.signalled(ending.signal.value_);
      if (state->tracker) state->tracker->add_signal(ending.signal.value_);
    }
  }
  let_go();
  return status;
}

}  // namespace tandem::vulkan
