#pragma once

#include <tandem/device.hpp>

#include <memory>
#include <optional>

#include "compile/source.hpp"
#include "devices/driver_log.hpp"
#include "devices/gl/programs.hpp"

namespace app::gl {

/// A context, its limits, and the programs that it has linked.
class Device {
 public:
  /// `log`, if given, receives the driver's debug output.
  Device(std::unique_ptr<Context> context, DriverLog* log);
  ~Device();

  void make_current();
  /// Ignores a failure, so that destructors can call it.
  void try_make_current() noexcept { static_cast<void>(context_->make_current()); }

  [[nodiscard]] const DeviceTraits& traits() const { return traits_; }
  [[nodiscard]] const std::optional<tandem::Uuid>& uuid() const { return traits_.uuid; }
  /// OpenGL has no query for the class, so a caller that knows it can correct the guess.
  void set_class(DeviceClass device_class) { traits_.device_class = device_class; }

  [[nodiscard]] Programs& programs() { return programs_; }

 private:
  std::unique_ptr<Context> context_;
  DeviceTraits traits_;
  Programs programs_{*context_, traits_};
};

/// Returns the best device that EGL offers without a display, or the one with `uuid`.
std::unique_ptr<Device> open_headless(const std::optional<tandem::Uuid>& uuid, DriverLog* log);

}  // namespace app::gl
