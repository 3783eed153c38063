#include "vulkan/device.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "core/os_handle.hpp"

namespace tandem::vulkan {

void detail::check_vulkan(VkResult result, std::string_view action) {
  if (result == VK_SUCCESS) return;
  throw Error(ErrorCode::vulkan_call,
              std::format("Vulkan could not {} (VkResult {})", action, static_cast<int>(result)));
}

namespace {

std::vector<DevicePair> match(const detail::Loader& loader,
                              std::span<const VkPhysicalDevice> candidates) {
  const std::vector<CudaDevice> cuda = cuda_devices();
  const auto get_properties =
      loader.get<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
  std::vector<DevicePair> pairs;
  std::string sides = "Vulkan has";
  for (VkPhysicalDevice candidate : candidates) {
    VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &ids};
    get_properties(candidate, &properties);
    const auto uuid = std::bit_cast<Uuid>(ids.deviceUUID);
    sides +=
        std::format(" {} [{}];", std::string(properties.properties.deviceName), to_string(uuid));
    const auto same = std::ranges::find(cuda, uuid, &CudaDevice::uuid);
    if (same != cuda.end()) pairs.push_back({candidate, *same});
  }
  if (pairs.empty()) {
    sides += candidates.empty() ? " none; CUDA has" : " CUDA has";
    for (const CudaDevice& device : cuda) {
      sides += std::format(" {} [{}];", device.name, to_string(device.uuid));
    }
    throw Error(ErrorCode::device_mismatch,
                std::format("no Vulkan device has a CUDA device's UUID. {} check that NVIDIA's "
                            "Vulkan driver is installed",
                            sides));
  }
  std::ranges::stable_sort(pairs, {}, [](const DevicePair& pair) { return pair.cuda.ordinal; });
  return pairs;
}

}  // namespace

std::span<const char* const> required_device_extensions() {
  return tandem::detail::os::device_extensions;
}

std::vector<DevicePair> match_devices(VkInstance instance, PFN_vkGetInstanceProcAddr load) {
  const detail::Loader loader{instance, load};
  const auto enumerate = loader.get<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices");
  std::uint32_t count = 0;
  detail::check_vulkan(enumerate(instance, &count, nullptr), "count its devices");
  std::vector<VkPhysicalDevice> candidates(count);
  detail::check_vulkan(enumerate(instance, &count, candidates.data()), "list its devices");
  return match(loader, candidates);
}

Context::Context(const ContextInfo& info) {
  const detail::Loader loader{info.instance, info.get_instance_proc_addr};
  device_ =
      std::make_shared<detail::Device>(loader, info.physical_device, info.device,
                                       match(loader, {&info.physical_device, 1}).front().cuda);
}

const CudaDevice& Context::cuda_device() const { return device_->cuda; }

}  // namespace tandem::vulkan
