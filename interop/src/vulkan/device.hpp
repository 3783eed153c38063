#pragma once

#include <tandem/vulkan.hpp>

#include <string_view>

namespace tandem::vulkan::detail {

/// Throws ErrorCode::vulkan_call, naming `action`, unless `result` is VK_SUCCESS.
void check_vulkan(VkResult result, std::string_view action);

/// Looks up instance-level entry points by the type of the member that they initialise.
struct Loader {
  VkInstance instance;
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;

  template <class Function>
  Function get(const char* name) const {
    return reinterpret_cast<Function>(get_instance_proc_addr(instance, name));
  }
};

#define TANDEM_VULKAN_FUNCTION(name) PFN_##name name = loader.get<PFN_##name>(#name)

struct Device {
  Loader loader;
  VkPhysicalDevice physical;
  VkDevice handle;
  CudaDevice cuda;

  // NOLINTBEGIN(readability-identifier-naming)
  TANDEM_VULKAN_FUNCTION(vkGetDeviceProcAddr);
  TANDEM_VULKAN_FUNCTION(vkGetPhysicalDeviceMemoryProperties);
  TANDEM_VULKAN_FUNCTION(vkGetPhysicalDeviceExternalBufferProperties);
  TANDEM_VULKAN_FUNCTION(vkGetPhysicalDeviceExternalSemaphoreProperties);
  TANDEM_VULKAN_FUNCTION(vkGetPhysicalDeviceImageFormatProperties2);
  TANDEM_VULKAN_FUNCTION(vkCreateBuffer);
  TANDEM_VULKAN_FUNCTION(vkDestroyBuffer);
  TANDEM_VULKAN_FUNCTION(vkGetBufferMemoryRequirements);
  TANDEM_VULKAN_FUNCTION(vkBindBufferMemory);
  TANDEM_VULKAN_FUNCTION(vkCreateImage);
  TANDEM_VULKAN_FUNCTION(vkDestroyImage);
  TANDEM_VULKAN_FUNCTION(vkGetImageMemoryRequirements);
  TANDEM_VULKAN_FUNCTION(vkBindImageMemory);
  TANDEM_VULKAN_FUNCTION(vkAllocateMemory);
  TANDEM_VULKAN_FUNCTION(vkFreeMemory);
  TANDEM_VULKAN_FUNCTION(vkCreateSemaphore);
  TANDEM_VULKAN_FUNCTION(vkDestroySemaphore);
  TANDEM_VULKAN_FUNCTION(vkCmdPipelineBarrier2);
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace tandem::vulkan::detail
