#pragma once

#include <tandem/device.hpp>

#include <map>
#include <memory>
#include <optional>

#include "backends/driver_log.hpp"
#include "backends/gl/object.hpp"
#include "compile/source.hpp"

namespace app::gl {

/// An OpenGL 4.5 core context, from EGL or from a window.
class Context {
 public:
  virtual ~Context() = default;
  [[nodiscard]] virtual bool make_current() noexcept = 0;
  [[nodiscard]] virtual GLADloadproc loader() const = 0;
};

/// A context, its limits, and the programs that it has linked.
class Device {
 public:
  /// `log`, if given, receives the driver's debug output.
  Device(std::unique_ptr<Context> context, DriverLog* log);
  ~Device();

  void make_current();
  /// For destructors.
  void try_make_current() noexcept { static_cast<void>(context_->make_current()); }

  [[nodiscard]] const DeviceTraits& traits() const { return traits_; }
  [[nodiscard]] const std::optional<tandem::Uuid>& uuid() const { return uuid_; }

  /// Each source is linked once, and its program lives as long as the device.
  GLuint compute_program(const std::string& label, const std::string& source);
  GLuint drawing_program(const std::string& label, const DrawingSource& source);

  /// Starts on what compute_program() will return. Tells whether the driver has finished, or cannot
  /// work in the background.
  bool prepare_compute_program(const std::string& source);

 private:
  using Shaders = std::map<GLenum, std::string>;

  /// A program whose outcome nobody has asked for yet, since asking waits for it.
  struct Linking {
    explicit Linking(const Shaders& sources);

    Object program{GL_PROGRAM};
    std::vector<Object> shaders;
  };

  GLuint program(const std::string& label, const Shaders& sources);

  std::unique_ptr<Context> context_;
  DeviceTraits traits_;
  std::optional<tandem::Uuid> uuid_;
  std::map<Shaders, Object> programs_;
  std::map<Shaders, Linking> linking_;
};

/// The best device that EGL offers without a display, or the one with `uuid`.
std::unique_ptr<Device> open_headless(const std::optional<tandem::Uuid>& uuid, DriverLog* log);

}  // namespace app::gl
