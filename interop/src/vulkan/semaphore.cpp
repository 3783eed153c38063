#include <tandem/handle.hpp>

#include "core/os_handle.hpp"
#include "vulkan/device.hpp"

namespace tandem::vulkan {

namespace os = tandem::detail::os;

struct detail::SemaphoreState {
  explicit SemaphoreState(std::shared_ptr<const Device> owner) : device(std::move(owner)) {}
  ~SemaphoreState() {
    imported.reset();
    device->vkDestroySemaphore(device->handle, handle, nullptr);
  }

  std::shared_ptr<const Device> device;
  VkSemaphore handle = VK_NULL_HANDLE;
  CudaHandle<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> imported;
};

Timeline::Timeline(const Context& context)
    : state_(std::make_shared<detail::SemaphoreState>(context.device_)) {
  const detail::Device& device = *context.device_;
  check(cudaSetDevice(device.cuda.ordinal));
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkPhysicalDeviceExternalSemaphoreInfo query{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
      .pNext = &type,
      .handleType = os::semaphore_handle_type};
  VkExternalSemaphoreProperties support{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  device.vkGetPhysicalDeviceExternalSemaphoreProperties(device.physical, &query, &support);
  int importable = 0;
  check(cudaDeviceGetAttribute(&importable, cudaDevAttrTimelineSemaphoreInteropSupported,
                               device.cuda.ordinal));
  if (importable == 0 ||
      (support.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) == 0) {
    throw Error(ErrorCode::not_exportable, "the driver cannot share timeline semaphores");
  }

  const VkExportSemaphoreCreateInfo exported{
      .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
      .pNext = &type,
      .handleTypes = os::semaphore_handle_type};
  const VkSemaphoreCreateInfo create{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                     .pNext = &exported};
  detail::check_vulkan(device.vkCreateSemaphore(device.handle, &create, nullptr, &state_->handle),
                       "create a semaphore");
  os::Handle handle;
  detail::check_vulkan(
      handle.export_semaphore(device.vkGetDeviceProcAddr, device.handle, state_->handle),
      "export a semaphore");
  handle.import_timeline(state_->imported.put());
}

VkSemaphore Timeline::handle() const { return state_->handle; }

Access::Access(cudaStream_t stream, std::span<const ResourceRef> resources,
               const HandOver& hand_over)
    : tandem::Access(stream, resources),
      to_signal_(hand_over.signal.timeline.state_),
      signal_value_(hand_over.signal.value) {
  cudaExternalSemaphore_t semaphore = hand_over.wait.timeline.state_->imported.get();
  cudaExternalSemaphoreWaitParams wait{};
  wait.params.fence.value = hand_over.wait.value;
  check(cudaWaitExternalSemaphoresAsync(&semaphore, &wait, 1, stream));
}

Access::~Access() { discard(signal()); }

void Access::end() { check(signal()); }

cudaError_t Access::signal() noexcept {
  if (!to_signal_) return cudaSuccess;
  cudaExternalSemaphore_t semaphore = to_signal_->imported.get();
  cudaExternalSemaphoreSignalParams parameters{};
  parameters.params.fence.value = signal_value_;
  const cudaError_t status =
      cudaSignalExternalSemaphoresAsync(&semaphore, &parameters, 1, stream());
  to_signal_.reset();
  let_go();
  return status;
}

}  // namespace tandem::vulkan
