#include "devices/devices.hpp"

#include <tandem/vulkan.hpp>

#include "devices/gl/device.hpp"
#include "devices/vulkan/device.hpp"
#include "support/text.hpp"

namespace app {
namespace {

std::optional<tandem::Uuid> vulkan_uuid(Devices& devices, std::string_view text) try {
  for (const vulkan::Adapter& adapter : devices.vulkan_instance().adapters()) {
    if (tandem::to_string(adapter.uuid) == text) return adapter.uuid;
  }
  return std::nullopt;
} catch (const Unavailable&) {
  return std::nullopt;
}

}  // namespace

Devices::Devices(DeviceOptions options) : options_(std::move(options)) {
  if (options_.device.empty()) return;
  std::string_view wanted = options_.device;
  if (wanted.starts_with("GPU-")) wanted.remove_prefix(4);
  // Starting CUDA is slow, and a UUID that Vulkan knows does not need it.
  if (wanted.size() == tandem::to_string({}).size()) chosen_ = vulkan_uuid(*this, wanted);
  if (chosen_) return;
  std::vector<std::string> choices;
  for (const ListedDevice& device : list()) {
    const std::string number = std::to_string(choices.size());
    if (wanted == number || wanted == tandem::to_string(device.uuid)) chosen_ = device.uuid;
    choices.push_back(
        std::format("{} or {} ({})", number, tandem::to_string(device.uuid), device.name));
  }
  if (!chosen_) {
    throw InputError(
        std::format("unknown device '{}'; choose from: {}", options_.device, join(choices, ", ")));
  }
}

Devices::~Devices() = default;

gl::Device& Devices::gl() {
  window_gl();
  if (chosen_ && gl_->uuid() != chosen_) {
    throw Unavailable(
        std::format("OpenGL runs on {}, not on device {}", gl_->traits().name, options_.device));
  }
  return *gl_;
}

gl::Device& Devices::window_gl() {
  if (!gl_) {
    DriverLog* log = options_.validate ? &log_ : nullptr;
    if (!options_.window_context) {
      gl_ = gl::open_headless(chosen_, log);
    } else if (std::unique_ptr<gl::Context> context = options_.window_context()) {
      gl_ = std::make_unique<gl::Device>(std::move(context), log);
    } else {
      gl_ = gl::open_headless(std::nullopt, log);
    }
    correct_gl_class();
  }
  gl_->make_current();
  return *gl_;
}

gl::Device& Devices::any_gl() {
  try {
    return window_gl();
  } catch (const Unavailable&) {
    if (!chosen_) throw;
    return *(gl_ = gl::open_headless(std::nullopt, options_.validate ? &log_ : nullptr));
  }
}

/// OpenGL guesses the class from the device's name, but Vulkan knows it. The guess is right for
/// software and for NVIDIA's driver, so they do not pay for starting Vulkan.
void Devices::correct_gl_class() {
  const DeviceTraits& traits = gl_->traits();
  if (!traits.uuid || traits.device_class == DeviceClass::software ||
      traits.driver.find("NVIDIA") != std::string::npos)
    return;
  try {
    gl_->set_class(vulkan_instance().find(*traits.uuid).device_class);
  } catch (const Unavailable&) {
    return;  // Vulkan does not have this device, so the guess stays.
  }
}

vulkan::Instance& Devices::vulkan_instance() {
  const std::scoped_lock lock(opening_vulkan_);
  if (!instance_) {
    instance_ = std::make_unique<vulkan::Instance>(
        options_.surface_extensions ? options_.surface_extensions() : std::vector<const char*>{},
        options_.validate ? &log_ : nullptr);
  }
  return *instance_;
}

vulkan::Device& Devices::vulkan(const tandem::Uuid& uuid) {
  const std::scoped_lock lock(opening_vulkan_);
  std::unique_ptr<vulkan::Device>& device = vulkan_[uuid];
  if (!device)
    device = std::make_unique<vulkan::Device>(vulkan_instance(), vulkan_instance().find(uuid));
  return *device;
}

vulkan::Device& Devices::vulkan() {
  return vulkan(chosen_ ? *chosen_ : vulkan_instance().adapters().front().uuid);
}

vulkan::Device& Devices::vulkan_with_cuda() {
  tandem::cuda_devices();  // This throws first, since no CUDA driver is the clearer reason.
  for (const auto& pair :
       tandem::vulkan::match_devices(*vulkan_instance().handle(), vkGetInstanceProcAddr)) {
    if (!chosen_ || pair.cuda.uuid == *chosen_) return vulkan(pair.cuda.uuid);
  }
  throw Unavailable(
      std::format("device {} is not both a Vulkan and a CUDA device", options_.device));
}

bool Devices::start_drivers() {
  // Failures stay in the jobs: whoever needs that driver meets them again, with the reason.
  if (starting_.empty()) {
    starting_.emplace_back([] { tandem::cuda_devices(); });
    starting_.emplace_back([this] { vulkan(); });
  }
  return std::ranges::all_of(starting_, &Job<void>::ready);
}

bool Devices::vulkan_validated() { return vulkan_instance().validated(); }

std::vector<ListedDevice> Devices::list() {
  std::vector<ListedDevice> devices;
  try {
    for (const tandem::CudaDevice& device : tandem::cuda_devices())
      devices.push_back({device.name, device.uuid, true});
  } catch (const tandem::Error& error) {
    if (error.code() != tandem::ErrorCode::no_cuda_device) throw;
  }
  try {
    for (const vulkan::Adapter& adapter : vulkan_instance().adapters()) {
      if (std::ranges::count(devices, adapter.uuid, &ListedDevice::uuid) == 0)
        devices.push_back({adapter.name, adapter.uuid});
    }
  } catch (const Unavailable&) {
    return devices;
  }
  return devices;
}

}  // namespace app
