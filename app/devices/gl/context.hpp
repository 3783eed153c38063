#pragma once

#include <glad/glad.h>

#include <memory>
#include <vector>

namespace app::gl {

class Device;

/// An OpenGL 4.5 context, from EGL or from a window.
class Context {
 public:
  virtual ~Context() = default;

  [[nodiscard]] virtual bool make_current() noexcept = 0;
  /// Leaves the thread with no context.
  virtual void release() noexcept = 0;
  [[nodiscard]] virtual GLADloadproc loader() const = 0;
  /// Returns another context with the same objects, or null if no user is waiting for this one's
  /// frames.
  [[nodiscard]] virtual std::unique_ptr<Context> share() const { return nullptr; }
};

/// Returns EGL's devices (EGLDeviceEXT) in its own order, which are none if it has no driver.
std::vector<void*> egl_devices();

/// Makes a context of the compatibility profile, where the legacy formats exist, on the same GPU as
/// a headless device. The new context is current.
std::unique_ptr<Context> open_compatibility_context(Device& device);

}  // namespace app::gl
