#pragma once

// The only file that knows how this operating system passes GPU objects between APIs.

#include <unistd.h>
#include <tandem/vulkan/resources.hpp>

#include <array>
#include <utility>

namespace tandem::detail::os {

inline constexpr auto memory_handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
inline constexpr auto semaphore_handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
inline constexpr std::array device_extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                              VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
/// A function of each extension above.
inline constexpr std::array export_functions{"vkGetMemoryFdKHR", "vkGetSemaphoreFdKHR"};
inline constexpr std::array gl_extensions{"GL_EXT_memory_object_fd", "GL_EXT_semaphore_fd"};

/// An exported object, for one importer. A successful import consumes the descriptor; otherwise it
/// is closed here.
class Handle {
 public:
  Handle() = default;
  explicit Handle(vulkan::NativeHandle taken) : descriptor_(static_cast<int>(taken)) {}
  Handle(Handle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~Handle() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  VkResult export_memory(PFN_vkGetDeviceProcAddr load, VkDevice device, VkDeviceMemory memory) {
    const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                    .memory = memory,
                                    .handleType = memory_handle_type};
    return reinterpret_cast<PFN_vkGetMemoryFdKHR>(load(device, export_functions[0]))(device, &info,
                                                                                     &descriptor_);
  }

  VkResult export_semaphore(PFN_vkGetDeviceProcAddr load, VkDevice device, VkSemaphore semaphore) {
    const VkSemaphoreGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                       .semaphore = semaphore,
                                       .handleType = semaphore_handle_type};
    return reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(load(device, export_functions[1]))(
        device, &info, &descriptor_);
  }

  cudaError_t import_memory(cudaExternalMemory_t* memory, VkDeviceSize size, bool dedicated) {
    const cudaExternalMemoryHandleDesc description{
        .type = cudaExternalMemoryHandleTypeOpaqueFd,
        .handle = {.fd = descriptor_},
        .size = size,
        .flags = dedicated ? cudaExternalMemoryDedicated : 0U};
    return consume(cudaImportExternalMemory(memory, &description));
  }

  cudaError_t import_semaphore(cudaExternalSemaphore_t* semaphore, bool timeline) {
    const cudaExternalSemaphoreHandleDesc description{
        .type = timeline ? cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd
                         : cudaExternalSemaphoreHandleTypeOpaqueFd,
        .handle = {.fd = descriptor_}};
    return consume(cudaImportExternalSemaphore(semaphore, &description));
  }

  using GlLoader = void (*(*)(const char*))();

  /// Both return the GL error.
  unsigned import_gl_memory(GlLoader load, unsigned memory, std::uint64_t size) {
    using Function = void (*)(unsigned, std::uint64_t, unsigned, int);
    reinterpret_cast<Function>(load("glImportMemoryFdEXT"))(memory, size, gl_handle_type,
                                                            descriptor_);
    return consume(gl_error(load));
  }

  unsigned import_gl_semaphore(GlLoader load, unsigned semaphore) {
    using Function = void (*)(unsigned, unsigned, int);
    reinterpret_cast<Function>(load("glImportSemaphoreFdEXT"))(semaphore, gl_handle_type,
                                                               descriptor_);
    return consume(gl_error(load));
  }

 private:
  static constexpr unsigned gl_handle_type = 0x9586;  // GL_HANDLE_TYPE_OPAQUE_FD_EXT

  static unsigned gl_error(GlLoader load) {
    return reinterpret_cast<unsigned (*)()>(load("glGetError"))();
  }

  template <class Status>
  Status consume(Status status) {
    if (status == Status{}) descriptor_ = -1;
    return status;
  }

  int descriptor_ = -1;
};

}  // namespace tandem::detail::os
