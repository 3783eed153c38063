#include <tandem/vulkan/facts.hpp>
#include <tandem/vulkan_inline.hpp>

#include <algorithm>
#include <format>

#include "core/fail.hpp"
#include "vulkan/device.hpp"

namespace tandem {
namespace vulkan::detail {
namespace {

/// `owner` is an instance or a physical device.
template <class Item, class Owner, class... Filter>
std::vector<Item> enumerate(const Loader& loader, const char* name, const Item& blank, Owner owner,
                            Filter... filter) {
  const auto list = loader.get<VkResult (*)(Owner, Filter..., std::uint32_t*, Item*)>(name);
  if (list == nullptr)
    tandem::detail::fail(ErrorCode::missing_feature,
                         "create the Vulkan instance with required_api_version");
  std::uint32_t count = 0;
  check_vulkan(list(owner, filter..., &count, nullptr), "list its devices");
  std::vector<Item> items(count, blank);
  if (count > 0) check_vulkan(list(owner, filter..., &count, items.data()), "list its devices");
  items.resize(count);
  return items;
}

}  // namespace

std::vector<VkPhysicalDevice> physical_devices(const Loader& loader) {
  return enumerate(loader, "vkEnumeratePhysicalDevices", VkPhysicalDevice{}, loader.instance);
}

unsigned group_size(const Loader& loader, VkPhysicalDevice physical) {
  for (const auto& group : enumerate(
           loader, "vkEnumeratePhysicalDeviceGroups",
           VkPhysicalDeviceGroupProperties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES},
           loader.instance)) {
    if (std::ranges::count(std::span(group.physicalDevices, group.physicalDeviceCount), physical) !=
        0)
      return group.physicalDeviceCount;
  }
  return 1;
}

diagnosis::GraphicsDevice describe(const Loader& loader, VkPhysicalDevice physical) {
  const Identity identity = identify(loader, physical);
  VkPhysicalDeviceDriverProperties driver{.sType =
                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  const auto get = loader.get<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
  get(physical, &all);
  const std::uint32_t version = all.properties.apiVersion;
  if (version >= VK_API_VERSION_1_2) {
    all.pNext = &driver;
    get(physical, &all);
  }
  diagnosis::GraphicsDevice device{
      .name = identity.name,
      .uuid = to_string(identity.device),
      .version = std::format("{}.{}.{} {} {}", VK_API_VERSION_MAJOR(version),
                             VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version),
                             +driver.driverName, +driver.driverInfo),
      .gpus = group_size(loader, physical)};
  if (driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) device.vendor = diagnosis::Vendor::nvidia;
  if (all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
    device.vendor = diagnosis::Vendor::software;

  for (const char* name : required_device_extensions()) device.extensions[name] = false;
  for (const char* name : inline_device_extensions()) device.extensions[name] = false;
  device.extensions[VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME] = false;
  device.extensions[VK_KHR_SWAPCHAIN_EXTENSION_NAME] = false;
  for (const auto& offered :
       enumerate(loader, "vkEnumerateDeviceExtensionProperties", VkExtensionProperties{}, physical,
                 static_cast<const char*>(nullptr))) {
    if (device.extensions.contains(offered.extensionName))
      device.extensions[offered.extensionName] = true;
  }
  return device;
}

}  // namespace vulkan::detail

std::vector<diagnosis::GraphicsDevice> diagnosis::describe_vulkan(VkInstance instance,
                                                                  PFN_vkGetInstanceProcAddr load) {
  if (instance == VK_NULL_HANDLE || load == nullptr)
    tandem::detail::fail(ErrorCode::invalid_argument,
                         "describe_vulkan needs an instance and vkGetInstanceProcAddr");
  const vulkan::detail::Loader loader{instance, load};
  std::vector<GraphicsDevice> devices;
  for (VkPhysicalDevice physical : physical_devices(loader))
    devices.push_back(describe(loader, physical));
  return devices;
}

}  // namespace tandem
