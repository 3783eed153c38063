#include "ui/window/windows.hpp"

#include <GLFW/glfw3.h>

#include <cstdlib>
#include <format>
#include <iostream>

#include "devices/gl/device.hpp"
#include "support/errors.hpp"
#include "ui/window/wake.hpp"

namespace app::ui {
namespace {

/// Hidden. `shared`, unless null, lends it its GL objects.
OwnWindow create_window(Api api, Extent size, bool debug, GLFWwindow* shared) {
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "tandem");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "tandem");
  if (api == Api::gl) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_DEBUG, debug ? GLFW_TRUE : GLFW_FALSE);
    // This also turns on robust buffer access.
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
  } else {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  }
  OwnWindow window(glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height),
                                    "Tandem", nullptr, shared));
  if (!window) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw Unavailable(std::format("no {} window opens ({}); run 'tandem doctor'",
                                  api == Api::gl ? "OpenGL 4.5" : "Vulkan",
                                  cause != nullptr ? cause : "GLFW gives no reason"));
  }
  return window;
}

class WindowContext final : public gl::Context {
 public:
  explicit WindowContext(GLFWwindow* window) : window_(window) {}
  explicit WindowContext(OwnWindow own) : own_(std::move(own)), window_(own_.get()) {}

  bool make_current() noexcept override {
    if (glfwGetCurrentContext() != window_) glfwMakeContextCurrent(window_);
    return glfwGetCurrentContext() == window_;
  }

  [[nodiscard]] GLADloadproc loader() const override {
    return [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); };
  }

  void release() noexcept override { glfwMakeContextCurrent(nullptr); }
  [[nodiscard]] std::unique_ptr<gl::Context> share() const override {
    const bool debug = glfwGetWindowAttrib(window_, GLFW_CONTEXT_DEBUG) == GLFW_TRUE;
    return std::make_unique<WindowContext>(create_window(Api::gl, {1, 1}, debug, window_));
  }

 private:
  OwnWindow own_;
  GLFWwindow* window_;
};

/// On Wayland the compositor alone places windows.
bool has_places() { return !on_wayland(); }

bool is(GLFWwindow* window, int attribute) {
  return glfwGetWindowAttrib(window, attribute) == GLFW_TRUE;
}

Geometry room_on(GLFWmonitor* monitor) {
  Geometry room;
  glfwGetMonitorWorkarea(monitor, &room.x, &room.y, &room.width, &room.height);
  return room;
}

/// Returns the monitor that has the window's top left corner, or else the main one, or null.
GLFWmonitor* monitor_of(const Geometry& geometry) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, static_cast<std::size_t>(count))) {
    const Geometry room = room_on(monitor);
    if (geometry.x >= room.x && geometry.x < room.x + room.width && geometry.y >= room.y &&
        geometry.y < room.y + room.height)
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

/// The monitor that a remembered window was on may be gone, or smaller.
std::optional<Geometry> on_a_monitor(Geometry geometry) {
  constexpr int smallest = 200;
  GLFWmonitor* monitor = monitor_of(geometry);
  if (geometry.width < smallest || geometry.height < smallest || monitor == nullptr)
    return std::nullopt;
  const Geometry room = room_on(monitor);
  geometry.width = std::min(geometry.width, room.width);
  geometry.height = std::min(geometry.height, room.height);
  geometry.x = std::clamp(geometry.x, room.x, room.x + room.width - geometry.width);
  geometry.y = std::clamp(geometry.y, room.y, room.y + room.height - geometry.height);
  return geometry;
}

void place(GLFWwindow* window, const Geometry& geometry) {
  glfwSetWindowSize(window, geometry.width, geometry.height);
  if (has_places()) glfwSetWindowPos(window, geometry.x, geometry.y);
}

bool is_full_screen(GLFWwindow* window) { return glfwGetWindowMonitor(window) != nullptr; }

/// The monitor keeps its video mode.
void cover_monitor(GLFWwindow* window, const Geometry& geometry) {
  GLFWmonitor* monitor = monitor_of(geometry);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode != nullptr)
    glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

}  // namespace

Glfw::Glfw() {
  // Left to itself, GLFW tries Wayland first, which complains on stderr where there is none.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  started_ = glfwInit() == GLFW_TRUE;
  set_glfw_running(started_);
}

Glfw::~Glfw() {
  set_glfw_running(false);
  glfwTerminate();
}

void DestroyWindow::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

GLFWwindow* Windows::get(Api api) {
  auto& window = windows_[api];
  if (window) return window.get();
  try {
    window = create_window(api, size_, debug_context_, nullptr);
  } catch (const Unavailable&) {
    if (api != Api::gl || !on_wayland()) throw;
    window = create_window(Api::vulkan, size_, false, nullptr);  // It has no context.
    std::cerr << "tandem: no OpenGL 4.5 driver here supports Wayland, so the window's frames are "
                 "copied through host memory\n";
  }
  glfwSetWindowUserPointer(window.get(), this);
  const auto forget = [](GLFWwindow* target, auto... /*state*/) {
    Windows& windows = *static_cast<Windows*>(glfwGetWindowUserPointer(target));
    windows.hidden_.reset();
    windows.resized_ = true;
    // A compositor may wait for a frame of the new size before it shows the window again.
    if (windows.wayland_) windows.wayland_->cancel_frame_callback();
  };
  glfwSetWindowIconifyCallback(window.get(), forget);
  glfwSetFramebufferSizeCallback(window.get(), forget);
  glfwSetDropCallback(window.get(), [](GLFWwindow* target, int count, const char** paths) {
    auto& dropped = static_cast<Windows*>(glfwGetWindowUserPointer(target))->dropped_;
    dropped.insert(dropped.end(), paths, paths + count);
  });
  return window.get();
}

void Windows::show(GLFWwindow* window) {
  if (visible_ == window) return;
  measure(geometry_);
  // GLFW hides no window that covers a monitor.
  const bool full_screen = visible_ != nullptr && is_full_screen(visible_);
  if (full_screen) toggle_full_screen();
  hidden_.reset();
  GLFWwindow* previous = std::exchange(visible_, window);
  if (on_wayland()) wayland_ = std::make_unique<WaylandSurface>(window);
  const std::optional<Geometry> wanted = previous != nullptr ? geometry_ : on_a_monitor(geometry_);
  if (is(window, GLFW_MAXIMIZED)) glfwRestoreWindow(window);
  if (wanted && wanted->width > 0) place(window, *wanted);
  if (geometry_.maximised) glfwMaximizeWindow(window);
  glfwShowWindow(window);
  // A window manager may have moved it, by the size of its frame, while mapping it.
  if (wanted && !geometry_.maximised && has_places()) place(window, *wanted);
  if (previous != nullptr) glfwHideWindow(previous);
  if (full_screen) cover_monitor(window, geometry_);
}

void Windows::toggle_full_screen() {
  if (is_full_screen(visible_)) {
    glfwSetWindowMonitor(visible_, nullptr, geometry_.x, geometry_.y, geometry_.width,
                         geometry_.height, GLFW_DONT_CARE);
  } else {
    measure(geometry_);
    if (geometry_.width == 0) glfwGetWindowSize(visible_, &geometry_.width, &geometry_.height);
    cover_monitor(visible_, geometry_);
  }
  resized_ = true;
}

bool Windows::hidden() {
  // A Wayland window must not present before the compositor has configured it.
  if (wayland_) return !is(visible_, GLFW_VISIBLE) || wayland_->hidden();
  if (!hidden_) {
    const Extent size = framebuffer_size(visible_);
    hidden_ = size.width == 0 || size.height == 0 || is(visible_, GLFW_ICONIFIED);
  }
  return *hidden_;
}

void Windows::measure(Geometry& geometry) const {
  if (visible_ == nullptr || is(visible_, GLFW_ICONIFIED) || is_full_screen(visible_)) return;
  geometry.maximised = is(visible_, GLFW_MAXIMIZED);
  if (geometry.maximised) return;
  glfwGetWindowSize(visible_, &geometry.width, &geometry.height);
  if (has_places()) glfwGetWindowPos(visible_, &geometry.x, &geometry.y);
}

DeviceOptions Windows::attach(DeviceOptions options) {
  options.window_context = [this] {
    GLFWwindow* window = get(Api::gl);
    return has_gl_context(window) ? std::make_unique<WindowContext>(window) : nullptr;
  };
  // Asking loads the Vulkan drivers.
  options.surface_extensions = [] {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    return std::vector(extensions, extensions + count);
  };
  return options;
}

Extent fit_to_screen(Extent size) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return size;
  const Geometry room = room_on(monitor);
  float scale = 1;
  if (has_places()) glfwGetMonitorContentScale(monitor, &scale, nullptr);
  const auto fit = [&](unsigned side, int most) {
    return std::min(side, static_cast<unsigned>(static_cast<float>(most) / scale));
  };
  return {fit(size.width, room.width), fit(size.height, room.height)};
}

Extent framebuffer_size(GLFWwindow* window) {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window, &width, &height);
  return {static_cast<unsigned>(width), static_cast<unsigned>(height)};
}

bool has_gl_context(GLFWwindow* window) {
  return glfwGetWindowAttrib(window, GLFW_CLIENT_API) != GLFW_NO_API;
}

bool on_wayland() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

}  // namespace app::ui
