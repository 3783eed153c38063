#pragma once

// Gives Vulkan a buffer in CUDA's own memory. This needs no CUDA context, so the memory may belong
// to another process. The device needs VK_KHR_external_memory_fd.

#include <tandem/memory_handle.hpp>
#include <tandem/vulkan/resources.hpp>

namespace tandem::vulkan {

/// Owns a VkBuffer at the start of the allocation, and keeps that alive. Destroy it after the
/// submissions that use it have finished, and before the VkDevice.
class ImportedBuffer {
 public:
  /// Throws ErrorCode::device_mismatch if the device is another GPU.
  ImportedBuffer(const ContextInfo& device, const MemoryHandle& memory, const BufferInfo& info);
  ImportedBuffer(ImportedBuffer&&) noexcept;
  ImportedBuffer& operator=(ImportedBuffer&&) noexcept;
  ~ImportedBuffer();

  [[nodiscard]] VkBuffer handle() const;

  /// Records the buffer's transfer from CUDA, whose work on it must have finished before the
  /// submission starts.
  void record_acquire(VkCommandBuffer commands, std::uint32_t queue_family) const;
  /// Records its return. CUDA may use it again once the submission has finished.
  void record_release(VkCommandBuffer commands, std::uint32_t queue_family) const;

 private:
  struct State;
  [[nodiscard]] const State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace tandem::vulkan
