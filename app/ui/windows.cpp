#include "ui/windows.hpp"

#include <GLFW/glfw3.h>

#include <cstdlib>
#include <format>

#include "backends/gl/device.hpp"
#include "support/errors.hpp"

namespace app::ui {
namespace {

class WindowContext final : public gl::Context {
 public:
  explicit WindowContext(GLFWwindow* window) : window_(window) {}

  bool make_current() noexcept override {
    if (glfwGetCurrentContext() != window_) glfwMakeContextCurrent(window_);
    return glfwGetCurrentContext() == window_;
  }

  [[nodiscard]] GLADloadproc loader() const override {
    return [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); };
  }

 private:
  GLFWwindow* window_;
};

void copy_place(GLFWwindow* from, GLFWwindow* to) {
  int x = 0;
  int y = 0;
  glfwGetWindowSize(from, &x, &y);
  glfwSetWindowSize(to, x, y);
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return;  // the compositor alone places windows
  glfwGetWindowPos(from, &x, &y);
  glfwSetWindowPos(to, x, y);
}

}  // namespace

Glfw::Glfw() {
  // Left to itself, GLFW tries Wayland first, which complains on stderr where there is none.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  started_ = glfwInit() == GLFW_TRUE;
}

Glfw::~Glfw() { glfwTerminate(); }

void Windows::Destroy::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

GLFWwindow* Windows::get(Api api) {
  auto& window = windows_[api];
  if (window) return window.get();
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "tandem");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "tandem");
  if (api == Api::gl) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_DEBUG, debug_context_ ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
  } else {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  }
  window.reset(glfwCreateWindow(static_cast<int>(size_.width), static_cast<int>(size_.height),
                                "Tandem", nullptr, nullptr));
  if (!window) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw Unavailable(std::format("no {} window opens: {}",
                                  api == Api::gl ? "OpenGL 4.5" : "Vulkan",
                                  cause != nullptr ? cause : "GLFW gives no reason"));
  }
  glfwSetWindowUserPointer(window.get(), this);
  glfwSetDropCallback(window.get(), [](GLFWwindow* target, int count, const char** paths) {
    auto& dropped = static_cast<Windows*>(glfwGetWindowUserPointer(target))->dropped_;
    dropped.insert(dropped.end(), paths, paths + count);
  });
  return window.get();
}

void Windows::show(GLFWwindow* window) {
  GLFWwindow* previous = std::exchange(visible_, window);
  if (previous == window) return;
  if (previous != nullptr) {
    if (glfwGetWindowAttrib(window, GLFW_MAXIMIZED) == GLFW_TRUE) glfwRestoreWindow(window);
    copy_place(previous, window);
    if (glfwGetWindowAttrib(previous, GLFW_MAXIMIZED) == GLFW_TRUE) glfwMaximizeWindow(window);
  }
  glfwShowWindow(window);
  if (previous == nullptr) return;
  // A window manager may have moved it, by the size of its frame, while mapping it.
  if (glfwGetWindowAttrib(previous, GLFW_MAXIMIZED) == GLFW_FALSE) copy_place(previous, window);
  glfwHideWindow(previous);
}

DeviceOptions Windows::attach(DeviceOptions options) {
  options.window_context = [this] { return std::make_unique<WindowContext>(get(Api::gl)); };
  std::uint32_t count = 0;
  const char** extensions = glfwGetRequiredInstanceExtensions(&count);
  options.surface_extensions.assign(extensions, extensions + count);
  return options;
}

Extent framebuffer_size(GLFWwindow* window) {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window, &width, &height);
  return {static_cast<unsigned>(width), static_cast<unsigned>(height)};
}

}  // namespace app::ui
