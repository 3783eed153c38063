#define VMA_IMPLEMENTATION
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_VULKAN_VERSION 1003000
#include "devices/vulkan/allocator.hpp"

#include "support/text.hpp"

namespace app::vulkan {
namespace {

// A resource has an allocation to itself, so that CUDA and OpenGL can have its memory once it is
// freed.
constexpr VmaAllocationCreateInfo on_device{.flags = VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT,
                                            .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};

void check(VkResult result, vk::DeviceSize size = 0) {
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    throw std::runtime_error(std::format(
        "Vulkan is out of memory: the device has no room for {} more", format_bytes(size)));
  if (result != VK_SUCCESS)
    throw std::runtime_error(
        std::format("Vulkan's allocator failed with error {}", static_cast<int>(result)));
}

}  // namespace

Allocator::Allocator(vk::Instance instance, vk::PhysicalDevice physical,
                     const vk::raii::Device& device)
    : device_(device) {
  const VmaVulkanFunctions functions{
      .vkGetInstanceProcAddr = vkGetInstanceProcAddr,
      .vkGetDeviceProcAddr = device.getDispatcher()->vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                    .physicalDevice = physical,
                                    .device = *device,
                                    .preferredLargeHeapBlockSize = std::size_t{16} << 20U,
                                    .pVulkanFunctions = &functions,
                                    .instance = instance,
                                    .vulkanApiVersion = VK_API_VERSION_1_3};
  VmaAllocator created = nullptr;
  check(vmaCreateAllocator(&info, &created));
  vma_.reset(created);
}

Allocation Allocator::own(VmaAllocation allocation) const {
  return {allocation, std::bind_front(vmaFreeMemory, vma_.get())};
}

OwnBuffer Allocator::buffer(std::size_t size, const VmaAllocationCreateInfo& wanted) const {
  const VkBufferCreateInfo info = vk::BufferCreateInfo{
      .size = size, .usage = buffer_usage | vk::BufferUsageFlagBits::eShaderDeviceAddress};
  VkBuffer buffer = nullptr;
  VmaAllocation allocation = nullptr;
  VmaAllocationInfo made{};
  check(vmaCreateBufferWithAlignment(vma_.get(), &info, &wanted, 256, &buffer, &allocation, &made),
        size);
  return {own(allocation),
          {device_, buffer},
          {static_cast<std::byte*>(made.pMappedData), made.pMappedData != nullptr ? size : 0}};
}

OwnBuffer Allocator::local_buffer(std::size_t size) const { return buffer(size, on_device); }

OwnBuffer Allocator::host_buffer(std::size_t size) const {
  return buffer(size, {.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
                       .requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                       .preferredFlags = VK_MEMORY_PROPERTY_HOST_CACHED_BIT});
}

OwnImage Allocator::image(const vk::ImageCreateInfo& info) const {
  OwnImage image{nullptr, {device_, info}};
  VmaAllocation allocation = nullptr;
  check(vmaAllocateMemoryForImage(vma_.get(), *image.handle, &on_device, &allocation, nullptr),
        image.handle.getMemoryRequirements().size);
  image.memory = own(allocation);
  check(vmaBindImageMemory(vma_.get(), allocation, *image.handle));
  return image;
}

std::uint32_t Allocator::local_type(std::uint32_t type_bits) const {
  std::uint32_t type = 0;
  check(vmaFindMemoryTypeIndex(vma_.get(), type_bits, &on_device, &type));
  return type;
}

}  // namespace app::vulkan
