#pragma once

#include <vma/vk_mem_alloc.h>
#include <vulkan/vulkan_raii.hpp>

namespace app::vulkan {

inline constexpr vk::BufferUsageFlags buffer_usage =
    vk::BufferUsageFlagBits::eStorageBuffer | vk::BufferUsageFlagBits::eIndexBuffer |
    vk::BufferUsageFlagBits::eIndirectBuffer | vk::BufferUsageFlagBits::eTransferSrc |
    vk::BufferUsageFlagBits::eTransferDst;

using Allocation = std::shared_ptr<VmaAllocation_T>;

/// A buffer with memory of its own. `bytes` is empty unless that is mapped.
struct OwnBuffer {
  Allocation memory;
  vk::raii::Buffer handle{nullptr};
  std::span<std::byte> bytes;
};

struct OwnImage {
  Allocation memory;
  vk::raii::Image handle{nullptr};
};

/// Makes buffers and images with the Vulkan Memory Allocator. It must outlive them.
class Allocator {
 public:
  Allocator(vk::Instance instance, vk::PhysicalDevice physical, const vk::raii::Device& device);

  /// The first is in the device's memory, and the second is mapped in the host's.
  [[nodiscard]] OwnBuffer local_buffer(std::size_t size) const;
  [[nodiscard]] OwnBuffer host_buffer(std::size_t size) const;
  [[nodiscard]] OwnImage image(const vk::ImageCreateInfo& info) const;

  /// Returns a device-local memory type among `type_bits`, for memory that is allocated elsewhere.
  [[nodiscard]] std::uint32_t local_type(std::uint32_t type_bits) const;

 private:
  [[nodiscard]] OwnBuffer buffer(std::size_t size, const VmaAllocationCreateInfo& wanted) const;
  [[nodiscard]] Allocation own(VmaAllocation allocation) const;

  const vk::raii::Device& device_;
  std::unique_ptr<VmaAllocator_T, decltype(&vmaDestroyAllocator)> vma_{nullptr,
                                                                       vmaDestroyAllocator};
};

}  // namespace app::vulkan
