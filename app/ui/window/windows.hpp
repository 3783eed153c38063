#pragma once

#include <filesystem>
#include <memory>

#include "backends/registry.hpp"
#include "ui/session/session.hpp"
#include "ui/window/wayland_surface.hpp"

struct GLFWwindow;

namespace app::ui {

/// Starts GLFW for as long as it lives.
class Glfw {
 public:
  Glfw();
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw();

  [[nodiscard]] bool has_display() const { return started_; }

 private:
  bool started_;
};

struct DestroyWindow {
  void operator()(GLFWwindow* window) const;
};
using OwnWindow = std::unique_ptr<GLFWwindow, DestroyWindow>;

/// A window's API is fixed when it is created, so there is one for each. Only one is visible, and
/// it takes the other's place, so that they seem to be the same window.
class Windows {
 public:
  /// `size` is before scaling for HiDPI. It counts only if there is no `geometry` to restore.
  Windows(Extent size, bool debug_context, const Geometry& geometry = {})
      : size_(size), geometry_(geometry), debug_context_(debug_context) {}

  /// Creates it, hidden, on first use. Throws Unavailable if that fails. If the OpenGL driver does
  /// not support Wayland, OpenGL's window has no context.
  GLFWwindow* get(Api api);
  void show(GLFWwindow* window);
  /// Makes the visible window cover its monitor, or puts it back.
  void toggle_full_screen();
  /// Tells whether the window is minimised, has no area, or is not being shown by a Wayland
  /// compositor.
  [[nodiscard]] bool hidden();
  /// Returns the visible window's surface, or null on X11.
  [[nodiscard]] WaylandSurface* wayland() const { return wayland_.get(); }
  /// Tells whether the window's size may have changed since the last call.
  bool take_resized() { return std::exchange(resized_, false); }
  /// Brings `geometry` up to date with the visible window.
  void measure(Geometry& geometry) const;

  /// Returns the files that were dropped on either window since the last call.
  std::vector<std::filesystem::path> take_dropped() { return std::exchange(dropped_, {}); }

  /// `options`, with GL on this object's window and Vulkan able to present.
  DeviceOptions attach(DeviceOptions options);

 private:
  Extent size_;
  Geometry geometry_;
  bool debug_context_;
  std::map<Api, OwnWindow> windows_;
  GLFWwindow* visible_ = nullptr;
  std::unique_ptr<WaylandSurface> wayland_;
  /// This is empty once an event may have changed it. Asking the display in every frame is slow.
  std::optional<bool> hidden_;
  bool resized_ = false;
  std::vector<std::filesystem::path> dropped_;
};

/// `size`, before scaling for HiDPI, cut down to what the main monitor has room for.
Extent fit_to_screen(Extent size);

Extent framebuffer_size(GLFWwindow* window);

bool has_gl_context(GLFWwindow* window);

bool on_wayland();

}  // namespace app::ui
