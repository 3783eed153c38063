#pragma once

// The only file that knows how this operating system passes GPU objects between APIs.

#include <unistd.h>
#include <vulkan/vulkan_core.h>
#include <tandem/error.hpp>

#include <array>

namespace tandem::detail::os {

inline constexpr auto memory_handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
inline constexpr auto semaphore_handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
inline constexpr std::array device_extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                              VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

/// An exported object. A successful import consumes the descriptor; otherwise it is closed here.
class Handle {
 public:
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  VkResult export_memory(PFN_vkGetDeviceProcAddr load, VkDevice device, VkDeviceMemory memory) {
    const auto get = reinterpret_cast<PFN_vkGetMemoryFdKHR>(load(device, "vkGetMemoryFdKHR"));
    const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                    .memory = memory,
                                    .handleType = memory_handle_type};
    return get != nullptr ? get(device, &info, &descriptor_) : VK_ERROR_EXTENSION_NOT_PRESENT;
  }

  VkResult export_semaphore(PFN_vkGetDeviceProcAddr load, VkDevice device, VkSemaphore semaphore) {
    const auto get = reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(load(device, "vkGetSemaphoreFdKHR"));
    const VkSemaphoreGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                       .semaphore = semaphore,
                                       .handleType = semaphore_handle_type};
    return get != nullptr ? get(device, &info, &descriptor_) : VK_ERROR_EXTENSION_NOT_PRESENT;
  }

  void import_dedicated_memory(cudaExternalMemory_t* memory, VkDeviceSize allocation_size) {
    const cudaExternalMemoryHandleDesc description{.type = cudaExternalMemoryHandleTypeOpaqueFd,
                                                   .handle = {.fd = descriptor_},
                                                   .size = allocation_size,
                                                   .flags = cudaExternalMemoryDedicated};
    check(cudaImportExternalMemory(memory, &description));
    descriptor_ = -1;
  }

  void import_timeline(cudaExternalSemaphore_t* semaphore) {
    const cudaExternalSemaphoreHandleDesc description{
        .type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd, .handle = {.fd = descriptor_}};
    check(cudaImportExternalSemaphore(semaphore, &description));
    descriptor_ = -1;
  }

 private:
  int descriptor_ = -1;
};

}  // namespace tandem::detail::os
