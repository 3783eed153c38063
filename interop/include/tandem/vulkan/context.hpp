#pragma once

#include <vulkan/vulkan_core.h>
#include <tandem/access.hpp>
#include <tandem/device.hpp>

#include <chrono>
#include <initializer_list>

namespace tandem::vulkan {

namespace detail {
struct Device;
struct Internals;
}  // namespace detail

/// The lowest VkApplicationInfo::apiVersion that will do.
inline constexpr std::uint32_t required_api_version = VK_API_VERSION_1_2;

/// Enable these on the device. The instance needs none.
std::span<const char* const> required_device_extensions();

/// Switches on the features that the device needs, and leaves the others as they are.
void enable_required_features(VkPhysicalDeviceVulkan12Features& features);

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
  /// How long synchronize() and destructors wait for any one timeline value.
  std::chrono::milliseconds timeout{10'000};
};

/// A Vulkan device and the CUDA device with its UUID. Copies refer to the same context, and what
/// is made from it may outlive them all. The VkDevice must outlive those too, or else see close().
class Context {
 public:
  explicit Context(const ContextInfo& info);

  /// Pass its ordinal to cudaSetDevice. The library never changes the current device for good.
  [[nodiscard]] const CudaDevice& cuda_device() const;

  /// Records the release of `resources` from `queue_family` to CUDA. Signal a semaphore after it.
  /// `layout` is the one that the images are in: UNDEFINED for new ones.
  void record_release(VkCommandBuffer commands, std::uint32_t queue_family,
                      std::span<const ResourceRef> resources,
                      VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) const;
  void record_release(VkCommandBuffer commands, std::uint32_t queue_family,
                      std::initializer_list<ResourceRef> resources,
                      VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) const {
    record_release(commands, queue_family, std::span(resources.begin(), resources.size()), layout);
  }

  /// Records their return from CUDA, with the images in `layout`. The submission must wait for the
  /// semaphore that CUDA signals.
  void record_acquire(VkCommandBuffer commands, std::uint32_t queue_family,
                      std::span<const ResourceRef> resources,
                      VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) const;
  void record_acquire(VkCommandBuffer commands, std::uint32_t queue_family,
                      std::initializer_list<ResourceRef> resources,
                      VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) const {
    record_acquire(commands, queue_family, std::span(resources.begin(), resources.size()), layout);
  }

  /// cudaStreamSynchronize, except that a lost signal cannot hang it. If an Access waits too long
  /// for a timeline value, this throws ErrorCode::timeout. The signal may only be late, so the
  /// stream goes on waiting: call this again, or cancel_waits().
  void synchronize(cudaStream_t stream) const;

  /// Signals from the host every timeline value that an Access still waits for, so that its stream
  /// goes on, with invalid results. No pending Vulkan submission may signal those timelines.
  void cancel_waits() const;

  /// Destroys now every Vulkan object made from this context, so that the VkDevice can go first.
  /// Their owners can then only be destroyed; any other use throws. Your Vulkan submissions must
  /// have finished with them.
  void close() noexcept;

 private:
  friend struct detail::Internals;
  explicit Context(std::shared_ptr<detail::Device> device) : device_(std::move(device)) {}

  std::shared_ptr<detail::Device> device_;
};

}  // namespace tandem::vulkan
