#include "ui/window/gl_presenter.hpp"

// GLFW must come after glad.
#include <GLFW/glfw3.h>

#include "ui/window/desktop.hpp"

namespace app::ui {
namespace {

class GlWindow final : public GlTarget {
 public:
  explicit GlWindow(GLFWwindow* window) : window_(window) {}

  void bind(bool vsync) override {
    if (std::exchange(vsync_, vsync) != vsync) glfwSwapInterval(vsync ? 1 : 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
  }
  void present() override { glfwSwapBuffers(window_); }

 private:
  GLFWwindow* window_;
  std::optional<bool> vsync_;
};

/// Serves a Wayland window that has no context.
class SharedMemoryWindow final : public GlTarget {
 public:
  explicit SharedMemoryWindow(Windows& windows) : windows_(windows) {}

  void bind(bool /*vsync*/) override { framebuffer_.bind(framebuffer_size(windows_.get(Api::gl))); }

  void present() override {
    pixels_.resize(framebuffer_.bytes());
    framebuffer_.read(GL_BGRA, pixels_.data());
    gl::check_errors();
    windows_.wayland()->present(framebuffer_.size(), pixels_);
  }

 private:
  Windows& windows_;
  OffscreenFramebuffer framebuffer_;
  std::vector<std::byte> pixels_;
};

}  // namespace

std::unique_ptr<Presenter> make_window_presenter(Platform& platform, Windows& windows,
                                                 gl::Device& device) {
  GLFWwindow* window = windows.get(Api::gl);
  if (has_gl_context(window))
    return make_gl_presenter(platform, device, std::make_unique<GlWindow>(window));
  return make_gl_presenter(platform, device, std::make_unique<SharedMemoryWindow>(windows));
}

}  // namespace app::ui
