#include "vulkan/timeline_tracker.hpp"

#include <algorithm>
#include <format>

namespace tandem::vulkan::detail {

TimelineTracker::TimelineTracker(Device& device, VkSemaphore semaphore)
    : device_(device), semaphore_(semaphore) {
  // A frame allocates nothing unless more hand-overs than this are in flight.
  constexpr std::size_t in_flight = 64;
  waits_.reserve(in_flight);
  signals_.reserve(in_flight);
  const std::scoped_lock lock(device_.mutex);
  device_.timelines.push_back(this);
}

TimelineTracker::~TimelineTracker() {
  const std::scoped_lock lock(device_.mutex);
  device_.timelines.remove(this);
}

void TimelineTracker::add(Values& values, std::uint64_t value) noexcept {
  const std::scoped_lock lock(mutex_);
  if (!values.empty() && values.back() == value) return;
  std::uint64_t reached = 0;
  if (values.size() == values.capacity() && !device_.closed &&
      device_.vkGetSemaphoreCounterValue(device_.handle, semaphore_, &reached) == VK_SUCCESS) {
    std::erase_if(values, [&](std::uint64_t each) { return each <= reached; });
  }
  values.push_back(value);
}

std::optional<std::uint64_t> TimelineTracker::lowest_above(const Values& values,
                                                           std::uint64_t reached) const {
  const std::scoped_lock lock(mutex_);
  std::optional<std::uint64_t> lowest;
  for (const std::uint64_t each : values) {
    if (each > reached) lowest = std::min(each, lowest.value_or(each));
  }
  return lowest;
}

std::uint64_t TimelineTracker::value() const {
  std::uint64_t counter = 0;
  check_vulkan(device_.vkGetSemaphoreCounterValue(device_.handle, semaphore_, &counter),
               "read a timeline");
  return counter;
}

std::optional<std::string> TimelineTracker::await(std::uint64_t target) const {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &semaphore_,
                                 .pValues = &target};
  const std::chrono::nanoseconds limit = device_.timeout;
  const VkResult result =
      device_.vkWaitSemaphores(device_.handle, &info, static_cast<std::uint64_t>(limit.count()));
  if (result != VK_TIMEOUT) {
    check_vulkan(result, "wait for a timeline");
    return std::nullopt;
  }
  return std::format("waited {} ms for timeline value {}, but the timeline is still at {}",
                     device_.timeout.count(), target, value());
}

std::optional<std::uint64_t> TimelineTracker::next_wait() const {
  return lowest_above(waits_, value());
}

bool TimelineTracker::cancel_next_wait() {
  const std::uint64_t reached = value();
  const auto wait = lowest_above(waits_, reached);
  const auto signal = lowest_above(signals_, reached);
  if (!wait || (signal && *signal <= *wait)) return false;
  const VkSemaphoreSignalInfo info{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = semaphore_, .value = *wait};
  check_vulkan(device_.vkSignalSemaphore(device_.handle, &info), "signal a timeline");
  return true;
}

}  // namespace tandem::vulkan::detail
