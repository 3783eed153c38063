#include "vulkan/device.hpp"

#include "core/device_scope.hpp"
#include "core/fail.hpp"
#include "core/os_handle.hpp"
#include "vulkan/semaphore.hpp"

namespace tandem::vulkan::detail {

namespace os = tandem::detail::os;
using tandem::detail::fail;

void check_vulkan(VkResult result, std::string_view action) {
  if (result == VK_SUCCESS) return;
  const bool full =
      result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY;
  fail(ErrorCode::vulkan_call, "Vulkan could not {} (VkResult {}): {}", action,
       static_cast<int>(result),
       full                             ? "free some memory or use smaller resources"
       : result == VK_ERROR_DEVICE_LOST ? "the device is lost, so create a new one"
                                        : "the validation layer may give the reason");
}

Device::Device(const ContextInfo& info, CudaDevice matched)
    : loader{info.instance, info.get_instance_proc_addr},
      physical(info.physical_device),
      handle(info.device),
      cuda(std::move(matched)),
      timeout(info.timeout) {
  // A device has no entry points for what it did not enable.
  if (vkGetDeviceProcAddr(handle, "vkWaitSemaphores") == nullptr) {
    fail(ErrorCode::missing_feature,
         "the device predates Vulkan 1.2: create the instance with required_api_version or later");
  }
  for (std::size_t i = 0; i < os::device_extensions.size(); ++i) {
    if (vkGetDeviceProcAddr(handle, os::export_functions.at(i)) != nullptr) continue;
    fail(ErrorCode::missing_feature,
         "the device was created without {}: enable all of required_device_extensions()",
         os::device_extensions.at(i));
  }
}

void Device::require_open() const {
  if (!closed) return;
  fail(ErrorCode::no_current_context,
       "the vulkan::Context is closed: make a new one, and new resources from it");
}

std::optional<std::string> Device::unblock_streams() {
  const std::scoped_lock lock(mutex);
  std::optional<std::string> first;
  if (closed) return first;
  for (SemaphoreState* timeline : timelines) timeline->unblock_streams(first);
  return first;
}

void Device::settle() noexcept {
  try {
    unblock_streams();
  } catch (const std::exception&) {
    return;  // On a lost device the streams may never drain.
  }
  tandem::detail::finish_cuda_work(cuda.ordinal);
}

Owned::~Owned() {
  if (device_ == nullptr) return;
  const std::scoped_lock lock(device_->mutex);
  if (!device_->closed) (*entry_)();
  device_->destroyers.erase(entry_);
}

const std::shared_ptr<Device>& Internals::device(const Context& context) {
  require_present(context.device_ != nullptr);
  context.device_->require_open();
  return context.device_;
}

void Internals::require_present(bool present) {
  if (!present) fail(ErrorCode::invalid_argument, "the object was moved from: use its new owner");
}

}  // namespace tandem::vulkan::detail
