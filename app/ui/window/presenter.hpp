#pragma once

#include <imgui.h>

#include <chrono>

#include "ui/window/windows.hpp"

namespace app::ui {

/// Puts Dear ImGui's frames on one window. It is ImGui's platform and renderer backend while it
/// lives, so there can be only one at a time.
class Presenter {
 public:
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  virtual ~Presenter();

  [[nodiscard]] GLFWwindow* window() const { return window_; }

  /// Starts an ImGui frame. `resized` says that the window's size may have changed.
  void begin_frame(bool resized);
  /// Returns one of the backend's pictures, valid until this frame ends.
  virtual ImTextureID picture(Backend& backend, ResourceId id) = 0;
  ImTextureID scene_picture(Backend& backend) {
    return picture(backend, backend.renderer().plan().display);
  }
  /// Uploads an rgba8 picture, which is valid until this frame ends. Call it at most once in a
  /// frame.
  virtual ImTextureID upload(const Array& pixels) = 0;
  /// Ends the ImGui frame and shows it.
  void present(bool vsync);

 protected:
  Presenter(Windows& windows, Api api);
  [[nodiscard]] Windows& windows() const { return windows_; }

  virtual void begin_renderer_frame() = 0;
  /// Draws ImGui's draw data and presents it. Returns false if the frame had to be dropped.
  virtual bool draw_and_present(bool vsync) = 0;

 private:
  using Clock = std::chrono::steady_clock;

  /// Tells whether the last few frames had no input and the same panels. Call it once in each
  /// frame.
  bool is_idle();

  Windows& windows_;
  GLFWwindow* window_;
  std::size_t panels_hash_ = 0;
  unsigned unchanged_frames_ = 0;
  Clock::time_point last_frame_ = Clock::now();
  Clock::time_point display_asked_;
};

/// Shows GL's pictures directly. Those of one Vulkan device go through memory that GL imports, or
/// else through the host.
std::unique_ptr<Presenter> make_gl_presenter(Windows& windows, Devices& devices);

/// Shows the pictures of backends on this renderer's device. Throws Unavailable if the driver
/// refuses a swapchain.
std::unique_ptr<Presenter> make_vulkan_presenter(Windows& windows, vulkan::Renderer& renderer);

}  // namespace app::ui
