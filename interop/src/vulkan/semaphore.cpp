#include "vulkan/semaphore.hpp"

#include "core/device_scope.hpp"
#include "core/fail.hpp"

namespace tandem::vulkan {
namespace detail {

namespace os = tandem::detail::os;
using tandem::detail::fail;

void Turns::require_can_wait() const {
  const std::scoped_lock lock(mutex_);
  if (timeline_ || pending_) return;
  fail(ErrorCode::out_of_order,
       "nothing has signalled this binary semaphore, so the wait would never end: submit the "
       "signal first");
}

bool Turns::can_signal(std::uint64_t value) const noexcept {
  const std::scoped_lock lock(mutex_);
  return timeline_ ? value > last_signal_ : !pending_;
}

void Turns::require_can_signal(std::uint64_t value) const {
  if (can_signal(value)) return;
  const std::scoped_lock lock(mutex_);
  if (timeline_) {
    fail(ErrorCode::out_of_order,
         "a timeline's signals must increase, but {} follows {}: signal a higher value", value,
         last_signal_);
  }
  fail(ErrorCode::out_of_order,
       "this binary semaphore is already signalled: wait for it before signalling it again");
}

void Turns::require_above_waits(cudaStream_t stream, std::uint64_t value) const {
  const std::scoped_lock lock(mutex_);
  // That handle means another stream on each thread.
  if (!timeline_ || stream != last_waiter_ || stream == cudaStreamPerThread || value > last_wait_)
    return;
  fail(ErrorCode::out_of_order,
       "a stream cannot signal a timeline to {} after waiting for {}: signal a higher value", value,
       last_wait_);
}

void Turns::waited(std::uint64_t value, cudaStream_t stream) noexcept {
  const std::scoped_lock lock(mutex_);
  pending_ = false;
  last_wait_ = value;
  last_waiter_ = stream;
}

void Turns::signalled(std::uint64_t value) noexcept {
  const std::scoped_lock lock(mutex_);
  pending_ = true;
  last_signal_ = value;
}

SemaphoreState::SemaphoreState(std::shared_ptr<Device> owner, bool is_timeline)
    : device(std::move(owner)), timeline(is_timeline), turns(is_timeline) {
  const VkSemaphoreTypeCreateInfo type{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
      .semaphoreType = timeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY};
  const VkPhysicalDeviceExternalSemaphoreInfo query{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
      .pNext = &type,
      .handleType = os::semaphore_handle_type};
  VkExternalSemaphoreProperties support{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  device->vkGetPhysicalDeviceExternalSemaphoreProperties(device->physical, &query, &support);
  int importable = 1;
  if (timeline) {
    check(cudaDeviceGetAttribute(&importable, cudaDevAttrTimelineSemaphoreInteropSupported,
                                 device->cuda.ordinal));
  }
  if (importable == 0 ||
      (support.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) == 0) {
    fail(ErrorCode::not_exportable, "the driver cannot share {}",
         timeline ? "timeline semaphores: use binary ones"
                  : "binary semaphores: wait on the host, and hand over with SyncPoint::none()");
  }

  const VkExportSemaphoreCreateInfo exported{
      .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
      .pNext = &type,
      .handleTypes = os::semaphore_handle_type};
  const VkSemaphoreCreateInfo create{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                     .pNext = &exported};
  check_vulkan(device->vkCreateSemaphore(device->handle, &create, nullptr, &handle),
               "create a semaphore");
  owned.own(*device, handle, device->vkDestroySemaphore);
  const tandem::detail::DeviceScope scope(device->cuda.ordinal);
  tandem::detail::check_cuda(export_handle().import_semaphore(imported.put(), timeline),
                             "import a semaphore",
                             "check that Vulkan and CUDA use the same NVIDIA driver");
  if (timeline) tracker = std::make_unique<TimelineTracker>(*device, handle);
}

bool SemaphoreState::retire() noexcept {
  if (tracker) tracker->abandoned = true;
  return true;
}

os::Handle SemaphoreState::export_handle() const {
  os::Handle exported;
  check_vulkan(exported.export_semaphore(device->vkGetDeviceProcAddr, device->handle, handle),
               "export a semaphore");
  return exported;
}

}  // namespace detail

using detail::Internals;

Timeline::Timeline(const Context& context)
    : state_(detail::make_state<detail::SemaphoreState>(Internals::device(context), true)) {}

VkSemaphore Timeline::handle() const { return Internals::state(*this)->handle; }

std::uint64_t Timeline::value() const { return Internals::state(*this)->tracker->value(); }

void Timeline::wait(std::uint64_t value) const {
  if (const auto miss = Internals::state(*this)->tracker->await(value)) {
    tandem::detail::fail(
        ErrorCode::timeout,
        "the host {}: submit the work that signals this value, or raise ContextInfo::timeout",
        *miss);
  }
}

Semaphore::Semaphore(const Context& context)
    : state_(detail::make_state<detail::SemaphoreState>(Internals::device(context), false)) {}

VkSemaphore Semaphore::to_signal() const {
  Internals::state(*this)->turns.require_can_signal(0);
  state_->turns.signalled(0);
  return state_->handle;
}

VkSemaphore Semaphore::to_wait() const {
  Internals::state(*this)->turns.require_can_wait();
  state_->turns.waited(0);
  return state_->handle;
}

}  // namespace tandem::vulkan
