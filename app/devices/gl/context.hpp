#pragma once

#include <glad/glad.h>

#include <memory>

namespace app::gl {

/// An OpenGL 4.5 core context, from EGL or from a window.
class Context {
 public:
  virtual ~Context() = default;

  [[nodiscard]] virtual bool make_current() noexcept = 0;
  /// Leaves the thread with no context.
  virtual void release() noexcept = 0;
  [[nodiscard]] virtual GLADloadproc loader() const = 0;
  /// Another context with the same objects. Null if no user is waiting for this one's frames.
  [[nodiscard]] virtual std::unique_ptr<Context> share() const { return nullptr; }
};

}  // namespace app::gl
