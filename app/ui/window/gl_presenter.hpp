#pragma once

#include "devices/gl/object.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {

/// The place where an OpenGL presenter's frames go. Its context is current in every call.
class GlTarget {
 public:
  virtual ~GlTarget() = default;

  /// Binds the framebuffer that the frame is to be drawn in.
  virtual void bind(bool vsync) = 0;
  virtual void present() = 0;
};

/// Takes the place of a window's framebuffer.
class OffscreenFramebuffer {
 public:
  void bind(Extent size);
  /// Reads it while it is bound, with four bytes for each pixel and the bottom row first.
  void read(GLenum format, void* pixels) const;

  [[nodiscard]] Extent size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return std::size_t{4} * size_.width * size_.height; }

 private:
  gl::Object color_{GL_RENDERBUFFER};
  gl::Object framebuffer_{GL_FRAMEBUFFER};
  Extent size_;
};

/// Shows GL's pictures directly. Those of one Vulkan device go through memory that GL imports, or
/// else through the host.
std::unique_ptr<Presenter> make_gl_presenter(Platform& platform, gl::Device& device,
                                             std::unique_ptr<GlTarget> target);

}  // namespace app::ui
