#pragma once

// Shares memory between the caller's own Vulkan device and CUDA. The library links no loader: it
// calls Vulkan through the vkGetInstanceProcAddr that it is given.

#include <vulkan/vulkan_core.h>
#include <tandem/access.hpp>
#include <tandem/device.hpp>

#include <initializer_list>

namespace tandem::vulkan {

namespace detail {
struct Device;
struct SemaphoreState;
}  // namespace detail

/// Enable these on the device, with the timelineSemaphore and synchronization2 features.
std::span<const char* const> required_device_extensions();

struct DevicePair {
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  CudaDevice cuda;
};

/// Every Vulkan device that is also a CUDA device, by UUID, in CUDA's order. If there is none,
/// throws ErrorCode::device_mismatch with both sides listed.
std::vector<DevicePair> match_devices(VkInstance instance, PFN_vkGetInstanceProcAddr load);

struct ContextInfo {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
};

/// A Vulkan device and the CUDA device with its UUID. The VkDevice must outlive everything made
/// from the Context.
class Context {
 public:
  explicit Context(const ContextInfo& info);

  [[nodiscard]] const CudaDevice& cuda_device() const;

  /// Records the release of `resources` from `queue_family` to CUDA. Signal a semaphore after it.
  void record_release(VkCommandBuffer commands, std::uint32_t queue_family,
                      std::span<const ResourceRef> resources) const;

  /// Records their return from CUDA. Wait for the semaphore that CUDA signals before it.
  void record_acquire(VkCommandBuffer commands, std::uint32_t queue_family,
                      std::span<const ResourceRef> resources) const;

 private:
  friend class Buffer;
  friend class Image;
  friend class Timeline;
  std::shared_ptr<const detail::Device> device_;
};

struct BufferInfo {
  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;
};

/// A device-local VkBuffer that CUDA has imported.
class Buffer : public SharedBuffer {
 public:
  Buffer(const Context& context, const BufferInfo& info);
  [[nodiscard]] VkBuffer handle() const;
};

struct ImageInfo {
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkExtent3D extent{};
  VkImageUsageFlags usage = 0;
};

/// A device-local VkImage that CUDA has imported. It starts in layout UNDEFINED, and must be in
/// GENERAL when it is released to CUDA.
class Image : public SharedImage {
 public:
  Image(const Context& context, const ImageInfo& info);
  [[nodiscard]] VkImage handle() const;
};

/// A timeline semaphore that both sides can signal and wait for. It starts at 0. Destroy it only
/// after all work that uses it has finished.
class Timeline {
 public:
  explicit Timeline(const Context& context);
  [[nodiscard]] VkSemaphore handle() const;

 private:
  friend class Access;
  std::shared_ptr<detail::SemaphoreState> state_;
};

struct TimelinePoint {
  const Timeline& timeline;
  std::uint64_t value = 0;
};

struct HandOver {
  TimelinePoint wait;    ///< Vulkan signals this after releasing the resources.
  TimelinePoint signal;  ///< Vulkan waits for this before acquiring them.
};

/// Makes the stream wait for Vulkan, and signal it when the Access ends. The host never blocks.
class Access : public tandem::Access {
 public:
  Access(cudaStream_t stream, std::span<const ResourceRef> resources, const HandOver& hand_over);
  Access(cudaStream_t stream, std::initializer_list<ResourceRef> resources,
         const HandOver& hand_over)
      : Access(stream, std::span(resources.begin(), resources.size()), hand_over) {}
  ~Access();

  /// Signals now and throws if that fails, which the destructor cannot.
  void end();

 private:
  cudaError_t signal() noexcept;

  std::shared_ptr<detail::SemaphoreState> to_signal_;
  std::uint64_t signal_value_;
};

}  // namespace tandem::vulkan
