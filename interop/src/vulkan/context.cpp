#include <algorithm>
#include <bit>

#include "core/fail.hpp"
#include "core/os_handle.hpp"
#include "vulkan/device.hpp"

namespace tandem::vulkan {

using tandem::detail::fail;

namespace {

template <class Item>
std::vector<Item> enumerate(const detail::Loader& loader, const char* name, const Item& blank) {
  const auto list = loader.get<VkResult (*)(VkInstance, std::uint32_t*, Item*)>(name);
  std::uint32_t count = 0;
  detail::check_vulkan(list(loader.instance, &count, nullptr), "count its devices");
  std::vector<Item> items(count, blank);
  detail::check_vulkan(list(loader.instance, &count, items.data()), "list its devices");
  return items;
}

void require_alone_in_group(const detail::Loader& loader, VkPhysicalDevice physical) {
  for (const auto& group : enumerate(
           loader, "vkEnumeratePhysicalDeviceGroups",
           VkPhysicalDeviceGroupProperties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES})) {
    const std::span members(group.physicalDevices, group.physicalDeviceCount);
    if (members.size() > 1 && std::ranges::count(members, physical) != 0) {
      fail(ErrorCode::device_mismatch,
           "the device is one of {} in a Vulkan device group, and CUDA imports only from a single "
           "one: turn SLI off",
           members.size());
    }
  }
}

std::shared_ptr<detail::Device> open(const ContextInfo& info) {
  if (info.instance == VK_NULL_HANDLE || info.physical_device == VK_NULL_HANDLE ||
      info.device == VK_NULL_HANDLE || info.get_instance_proc_addr == nullptr ||
      info.timeout.count() <= 0) {
    fail(ErrorCode::invalid_argument,
         "ContextInfo needs instance, physical_device, device, get_instance_proc_addr and a "
         "positive timeout");
  }
  const detail::Loader loader{info.instance, info.get_instance_proc_addr};
  auto pairs = detail::match(loader, {&info.physical_device, 1}, cuda_devices());
  require_alone_in_group(loader, info.physical_device);
  return std::make_shared<detail::Device>(info, std::move(pairs.front().cuda));
}

}  // namespace

detail::Identity detail::identify(const Loader& loader, VkPhysicalDevice physical) {
  VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &ids};
  const auto get = loader.get<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
  if (get == nullptr)
    fail(ErrorCode::missing_feature, "create the Vulkan instance with required_api_version");
  get(physical, &all);
  return {all.properties.deviceName, std::bit_cast<Uuid>(ids.deviceUUID),
          std::bit_cast<Uuid>(ids.driverUUID)};
}

std::vector<DevicePair> detail::match(const Loader& loader,
                                      std::span<const VkPhysicalDevice> candidates,
                                      std::span<const CudaDevice> cuda) {
  const auto entry = [](const std::string& name, const Uuid& uuid) {
    return " " + name + " [" + to_string(uuid) + "];";
  };
  std::vector<DevicePair> pairs;
  std::string vulkan_side = candidates.empty() ? " none;" : "";
  for (VkPhysicalDevice candidate : candidates) {
    const Identity identity = identify(loader, candidate);
    vulkan_side += entry(identity.name, identity.device);
    const auto same = std::ranges::find(cuda, identity.device, &CudaDevice::uuid);
    if (same != cuda.end()) pairs.push_back({candidate, *same});
  }
  if (pairs.empty()) {
    std::string cuda_side;
    for (const CudaDevice& device : cuda) cuda_side += entry(device.name, device.uuid);
    fail(ErrorCode::device_mismatch,
         "no Vulkan device has a CUDA device's UUID. Vulkan has{} CUDA has{} check that NVIDIA's "
         "Vulkan driver is installed, and take the device from match_devices",
         vulkan_side, cuda_side);
  }
  std::ranges::stable_sort(pairs, {}, [](const DevicePair& pair) { return pair.cuda.ordinal; });
  return pairs;
}

std::span<const char* const> required_device_extensions() {
  return tandem::detail::os::device_extensions;
}

void enable_required_features(VkPhysicalDeviceVulkan12Features& features) {
  features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  features.timelineSemaphore = VK_TRUE;
}

std::vector<DevicePair> match_devices(VkInstance instance, PFN_vkGetInstanceProcAddr load) {
  if (instance == VK_NULL_HANDLE || load == nullptr)
    fail(ErrorCode::invalid_argument, "match_devices needs an instance and vkGetInstanceProcAddr");
  const detail::Loader loader{instance, load};
  const std::vector<CudaDevice> cuda = cuda_devices();
  return detail::match(loader, enumerate(loader, "vkEnumeratePhysicalDevices", VkPhysicalDevice{}),
                       cuda);
}

Context::Context(const ContextInfo& info) : device_(open(info)) {}

const CudaDevice& Context::cuda_device() const { return detail::Internals::device(*this)->cuda; }

void Context::synchronize(cudaStream_t stream) const {
  const std::optional<std::string> missed = detail::Internals::device(*this)->unblock_streams();
  check(cudaStreamSynchronize(stream));
  if (missed) {
    fail(ErrorCode::timeout,
         "CUDA {}. The stream was let through, so its results are invalid: submit the work that "
         "signals this value, or raise ContextInfo::timeout",
         *missed);
  }
}

void Context::close() noexcept {
  if (!device_ || device_->closed) return;
  device_->settle();
  const std::scoped_lock lock(device_->mutex);
  for (const auto& destroy : device_->destroyers) destroy();
  device_->closed = true;
}

}  // namespace tandem::vulkan
