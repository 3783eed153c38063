#include "vulkan/semaphore.hpp"

#include <algorithm>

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

void Turns::require_can_signal(std::uint64_t value) const {
  const std::scoped_lock lock(mutex_);
  if (timeline_ && value <= last_signal_) {
    fail(ErrorCode::out_of_order,
         "a timeline's signals must increase, but {} follows {}: signal a higher value", value,
         last_signal_);
  }
  if (!timeline_ && pending_) {
    fail(ErrorCode::out_of_order,
         "this binary semaphore is already signalled: wait for it before signalling it again");
  }
}

void Turns::waited(std::uint64_t value) noexcept {
  const std::scoped_lock lock(mutex_);
  pending_ = false;
  awaited_[waits_++ % awaited_.size()] = value;
}

void Turns::signalled(std::uint64_t value) noexcept {
  const std::scoped_lock lock(mutex_);
  pending_ = true;
  last_signal_ = value;
}

Turns::Awaited Turns::awaited() const {
  const std::scoped_lock lock(mutex_);
  Awaited values = awaited_;
  std::ranges::sort(values);
  return values;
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
  const std::scoped_lock lock(device->mutex);
  if (timeline) device->timelines.push_back(this);
}

SemaphoreState::~SemaphoreState() {
  device->settle();
  const std::scoped_lock lock(device->mutex);
  device->timelines.remove(this);
}

os::Handle SemaphoreState::export_handle() const {
  os::Handle exported;
  check_vulkan(exported.export_semaphore(device->vkGetDeviceProcAddr, device->handle, handle),
               "export a semaphore");
  return exported;
}

std::uint64_t SemaphoreState::value() const {
  std::uint64_t counter = 0;
  check_vulkan(device->vkGetSemaphoreCounterValue(device->handle, handle, &counter),
               "read a timeline");
  return counter;
}

std::optional<std::string> SemaphoreState::await(std::uint64_t target,
                                                 std::chrono::milliseconds patience) const {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &handle,
                                 .pValues = &target};
  constexpr std::chrono::milliseconds longest = std::chrono::years(100);
  const std::chrono::nanoseconds limit = std::min(patience, longest);
  const VkResult result =
      device->vkWaitSemaphores(device->handle, &info, static_cast<std::uint64_t>(limit.count()));
  if (result != VK_TIMEOUT) {
    check_vulkan(result, "wait for a timeline");
    return std::nullopt;
  }
  return "waited " + std::to_string(patience.count()) + " ms for timeline value " +
         std::to_string(target) + ", but the timeline is still at " + std::to_string(value());
}

void SemaphoreState::unblock_streams(std::optional<std::string>& first_miss) const {
  // After one miss the rest are most likely lost too, and each would cost a whole timeout.
  const std::chrono::milliseconds brief = std::min(device->timeout, decltype(brief){100});
  const std::uint64_t reached = value();
  // One by one: CUDA's own signals in between must not turn the timeline back.
  for (const std::uint64_t target : turns.awaited()) {
    if (target <= reached) continue;
    std::optional<std::string> miss = await(target, first_miss ? brief : device->timeout);
    if (!miss) continue;
    if (!first_miss) first_miss = std::move(miss);
    const VkSemaphoreSignalInfo info{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = handle, .value = target};
    check_vulkan(device->vkSignalSemaphore(device->handle, &info), "signal a timeline");
  }
}

}  // namespace detail

using detail::Internals;

Timeline::Timeline(const Context& context)
    : state_(std::make_shared<detail::SemaphoreState>(Internals::device(context), true)) {}

VkSemaphore Timeline::handle() const { return Internals::state(*this)->handle; }

std::uint64_t Timeline::value() const { return Internals::state(*this)->value(); }

void Timeline::wait(std::uint64_t value) const {
  const detail::SemaphoreState& state = *Internals::state(*this);
  if (const auto miss = state.await(value, state.device->timeout)) {
    tandem::detail::fail(
        ErrorCode::timeout,
        "the host {}: submit the work that signals this value, or raise ContextInfo::timeout",
        *miss);
  }
}

Semaphore::Semaphore(const Context& context)
    : state_(std::make_shared<detail::SemaphoreState>(Internals::device(context), false)) {}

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
