#pragma once

#include <tandem/device.hpp>
#include <vulkan/vulkan_raii.hpp>

#include "devices/driver_log.hpp"
#include "plan/device_traits.hpp"

namespace app::vulkan {

/// A physical device that has all that Tandem needs.
struct Adapter {
  vk::raii::PhysicalDevice physical;
  std::string name;
  tandem::Uuid uuid;
  DeviceClass device_class;
};

bool has_extension(std::span<const vk::ExtensionProperties> extensions, std::string_view name);

class Instance {
 public:
  /// `log`, if given, receives the validation layer's messages, where that layer is installed.
  Instance(std::vector<const char*> surface_extensions, DriverLog* log);

  [[nodiscard]] const vk::raii::Instance& handle() const { return instance_; }
  [[nodiscard]] bool validated() const { return *messenger_ != nullptr; }
  [[nodiscard]] bool has_surfaces() const { return has_surfaces_; }

  /// Returns at least one adapter, with the fastest class first.
  [[nodiscard]] const std::vector<Adapter>& adapters() const { return adapters_; }
  [[nodiscard]] const Adapter& find(const tandem::Uuid& uuid) const;

 private:
  void create(std::vector<const char*> extensions, DriverLog* log);
  void list_adapters();

  vk::raii::Context context_{vkGetInstanceProcAddr};
  vk::raii::Instance instance_{nullptr};
  vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
  bool has_surfaces_;
  std::vector<Adapter> adapters_;
};

}  // namespace app::vulkan
