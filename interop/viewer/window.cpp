#include "window.hpp"

#include <GLFW/glfw3.h>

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

/// GLFW is never terminated, since the program may have windows of its own.
GLFWwindow* open(const std::string& title, const ViewerOptions& options) {
  if (options.width <= 0 || options.height <= 0)
    detail::fail(ErrorCode::invalid_argument, "ViewerOptions needs a width and height above 0");
  if (glfwInit() != GLFW_TRUE) fail_to_open();
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window =
      glfwCreateWindow(options.width, options.height, title.c_str(), nullptr, nullptr);
  if (window == nullptr) fail_to_open();
  glfwDefaultWindowHints();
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
    self.hovered_ = true;
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* source, int entered) {
    if (entered == GLFW_FALSE) owner_of(source).hovered_ = false;
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* source, int button, int action, int) {
    if (button == GLFW_MOUSE_BUTTON_LEFT) owner_of(source).dragging_ = action == GLFW_PRESS;
  });
  glfwSetScrollCallback(window, [](GLFWwindow* source, double, double notches) {
    owner_of(source).view_.zoom(notches, owner_of(source).cursor_);
  });
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int, int action, int) {
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_R) owner_of(source).view_.reset();
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(source, GLFW_TRUE);
  });
}

bool Window::handle_events(Point picture, bool block) {
  const auto closed = [&] { return glfwWindowShouldClose(handle_.get()) == GLFW_TRUE; };
  view_.resize(size(), picture);
  if (block && !closed()) glfwWaitEvents();
  glfwPollEvents();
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
