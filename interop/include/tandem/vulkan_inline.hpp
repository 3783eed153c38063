#pragma once

// EXPERIMENTAL. Records CUDA kernels in a Vulkan command buffer, so that a frame never leaves the
// graphics context. VK_NVX_binary_import has no specification: what is said here was found by
// trial, so check a small round trip before relying on it.
//
// Kernels take buffers as their VkDeviceAddress, and images as inline_surface(). Order them against
// other commands with ALL_COMMANDS memory barriers. No CUDA context or stream is involved.

#include <vector_types.h>
#include <tandem/vulkan.hpp>

#include <string_view>

namespace tandem::vulkan {

/// Enable these on the device, with the bufferDeviceAddress feature.
std::span<const char* const> inline_device_extensions();

/// The cudaSurfaceObject_t of a storage image's view. The image must be in layout GENERAL.
cudaSurfaceObject_t inline_surface(const ContextInfo& device, VkImageView view);

/// Move-only. Destroy it after the command buffers that launch it have finished, and before the
/// VkDevice.
class InlineKernel {
 public:
  /// `module` is a cubin, a fatbin, or PTX with its closing NUL. `name` is the kernel's symbol.
  InlineKernel(const ContextInfo& device, std::string_view module, const char* name);
  InlineKernel(InlineKernel&&) noexcept;
  InlineKernel& operator=(InlineKernel&&) noexcept;
  ~InlineKernel();

  /// `arguments` holds the kernel's parameters, laid out as in a struct. It is copied.
  /// `shared_bytes` is the dynamic shared memory of each block.
  void record(VkCommandBuffer commands, dim3 grid, dim3 block, std::span<const std::byte> arguments,
              unsigned shared_bytes = 0) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem::vulkan
