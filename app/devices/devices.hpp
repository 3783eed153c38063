#pragma once

#include <tandem/device.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "devices/driver_log.hpp"
#include "support/parallel.hpp"

namespace app {

namespace gl {
class Context;
class Device;
}  // namespace gl

namespace vulkan {
class Instance;
class Device;
}  // namespace vulkan

struct DeviceOptions {
  /// A place in Devices::list(), or a UUID. Empty lets each API take its best device.
  std::string device;
  bool validate = false;
  /// "auto" passes over these, which lost their device in an earlier process.
  std::vector<std::string> lost_backends;
  /// A window supplies these. Without them GL runs through EGL, and Vulkan without a surface.
  /// GL also runs through EGL if `window_context` returns null.
  std::function<std::unique_ptr<gl::Context>()> window_context;
  std::function<std::vector<const char*>()> surface_extensions;
};

struct ListedDevice {
  std::string name;
  tandem::Uuid uuid{};
  bool cuda = false;
};

/// Opens each graphics device on first use and keeps it. Every getter throws Unavailable, or a
/// tandem::Error, with the reason why it cannot.
class Devices {
 public:
  explicit Devices(DeviceOptions options);
  ~Devices();

  gl::Device& gl();
  /// Returns the same device, even if it is not the one that the user chose.
  gl::Device& window_gl();
  /// Returns the same, or OpenGL's best device if the chosen card has no OpenGL.
  gl::Device& any_gl();
  vulkan::Instance& vulkan_instance();
  vulkan::Device& vulkan();
  /// Returns the Vulkan device that has a CUDA device's UUID.
  vulkan::Device& vulkan_with_cuda();
  vulkan::Device& vulkan(const tandem::Uuid& uuid);

  /// Starts CUDA and Vulkan on another thread, and tells whether that has ended, well or badly.
  bool start_drivers();

  /// Returns CUDA's devices in its own order, then Vulkan's others.
  std::vector<ListedDevice> list();
  /// Returns the device that the user asked for, if any.
  [[nodiscard]] const std::optional<tandem::Uuid>& chosen() const { return chosen_; }

  [[nodiscard]] const std::vector<std::string>& lost_backends() const {
    return options_.lost_backends;
  }
  /// Tells whether the backend lost its device in an earlier process.
  [[nodiscard]] bool was_lost(std::string_view backend) const {
    return std::ranges::count(options_.lost_backends, backend) != 0;
  }
  [[nodiscard]] const DriverLog& log() const { return log_; }
  /// Tells whether the validation layer, which may not be installed, is watching Vulkan.
  bool vulkan_validated();

 private:
  void correct_gl_class();

  DeviceOptions options_;
  DriverLog log_;
  std::optional<tandem::Uuid> chosen_;
  std::unique_ptr<vulkan::Instance> instance_;
  std::map<tandem::Uuid, std::unique_ptr<vulkan::Device>> vulkan_;
  std::unique_ptr<gl::Device> gl_;
  std::recursive_mutex opening_vulkan_;
  std::vector<Job<void>> starting_;
};

}  // namespace app
