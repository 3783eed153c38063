#include "window.hpp"

#include <GLFW/glfw3.h>

#include <cstdlib>
#include <utility>

#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

[[noreturn]] void fail_to_open() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  detail::fail(ErrorCode::no_window,
               "the viewer cannot open a window ({}): it needs a display with OpenGL 4.5",
               reason != nullptr ? reason : "no reason given");
}

GLFWwindow* try_to_open(const std::string& title, const ViewerOptions& options) {
  if (glfwInit() != GLFW_TRUE) return nullptr;
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window =
      glfwCreateWindow(options.width, options.height, title.c_str(), nullptr, nullptr);
  glfwDefaultWindowHints();
  return window;
}

/// GLFW stays running afterwards, since the program may have windows of its own.
GLFWwindow* open(const std::string& title, const ViewerOptions& options) {
  if (options.width <= 0 || options.height <= 0)
    detail::fail(ErrorCode::invalid_argument, "ViewerOptions needs a width and height above 0");
  const GLFWerrorfun callback = glfwSetErrorCallback(nullptr);
  const bool glfw_was_running = glfwGetPlatform() != 0;  // This is an error if it was not.
  glfwGetError(nullptr);
  glfwSetErrorCallback(callback);
  GLFWwindow* window = try_to_open(title, options);
  if (window == nullptr && !glfw_was_running && std::getenv("DISPLAY") != nullptr &&
      glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE) {
    // A driver without Wayland support can still draw through Xwayland.
    glfwTerminate();
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    window = try_to_open(title, options);
    glfwInitHint(GLFW_PLATFORM, GLFW_ANY_PLATFORM);
  }
  if (window == nullptr) fail_to_open();
  return window;
}

Window& owner_of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Window::Current::Current(const Window& window) : previous_(glfwGetCurrentContext()) {
  if (previous_ != window.handle_.get()) glfwMakeContextCurrent(window.handle_.get());
}

Window::Current::~Current() {
  // Releasing a context flushes it, so it stays current unless another one needs the thread.
  if (previous_ != nullptr && previous_ != glfwGetCurrentContext())
    glfwMakeContextCurrent(previous_);
}

Window::Window(const std::string& title, const ViewerOptions& options)
    : handle_(open(title, options), glfwDestroyWindow), title_(title) {
  const Current current(*this);
  glfwSwapInterval(options.vsync ? 1 : 0);
  listen();
}

void Window::listen() {
  GLFWwindow* window = handle_.get();
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, [](GLFWwindow* source, double x, double y) {
    Window& self = owner_of(source);
    const Point now = self.to_framebuffer(x, y);
    if (self.dragging_) self.view_.pan({now.x - self.cursor_.x, now.y - self.cursor_.y});
    self.cursor_ = now;
    self.hovered_ = self.changed_ = true;
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* source, int entered) {
    if (entered == GLFW_FALSE) owner_of(source).hovered_ = false;
    owner_of(source).changed_ = true;
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* source, int button, int action, int) {
    if (button == GLFW_MOUSE_BUTTON_LEFT) owner_of(source).dragging_ = action == GLFW_PRESS;
  });
  glfwSetScrollCallback(window, [](GLFWwindow* source, double, double notches) {
    owner_of(source).view_.zoom(notches, owner_of(source).cursor_);
    owner_of(source).changed_ = true;
  });
  const auto redraw = [](GLFWwindow* source, auto... /*size*/) {
    owner_of(source).changed_ = true;
  };
  glfwSetWindowRefreshCallback(window, redraw);
  glfwSetFramebufferSizeCallback(window, redraw);
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int, int action, int) {
    if (action != GLFW_PRESS) return;
    owner_of(source).changed_ = true;
    if (key == GLFW_KEY_R) owner_of(source).view_.reset();
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(source, GLFW_TRUE);
  });
}

/// On Wayland every presented frame causes an event, so drawing after each event would never end.
void Window::wait_for_change() {
  if (!std::exchange(has_waited_, true) && glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
    // With vsync, GLFW drops a frame that the compositor is not ready for. It may have dropped the
    // last one, and must drop no more.
    const Current current(*this);
    glfwSwapInterval(0);
    return;
  }
  while (!changed_ && glfwWindowShouldClose(handle_.get()) == GLFW_FALSE) glfwWaitEvents();
}

bool Window::handle_events(Point picture, bool block) {
  const auto closed = [&] { return glfwWindowShouldClose(handle_.get()) == GLFW_TRUE; };
  view_.resize(size(), picture);
  if (block) wait_for_change();
  glfwPollEvents();
  changed_ = false;
  view_.resize(size(), picture);
  if (closed()) glfwHideWindow(handle_.get());
  return !closed();
}

void Window::present() const { glfwSwapBuffers(handle_.get()); }

void Window::annotate(const std::string& note) {
  if (note == note_) return;
  note_ = note;
  glfwSetWindowTitle(handle_.get(), (title_ + note).c_str());
}

Point Window::size() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle_.get(), &width, &height);
  return {std::max<double>(width, 1), std::max<double>(height, 1)};
}

std::optional<Point> Window::cursor() const {
  return hovered_ ? std::optional(cursor_) : std::nullopt;
}

/// The middle of the pixel that the cursor is on.
Point Window::to_framebuffer(double x, double y) const {
  int width = 0;
  int height = 0;
  glfwGetWindowSize(handle_.get(), &width, &height);
  const Point pixels = size();
  return {std::floor(x * pixels.x / std::max(width, 1)) + 0.5,
          std::floor(y * pixels.y / std::max(height, 1)) + 0.5};
}

}  // namespace tandem::viewer
