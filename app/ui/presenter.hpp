#pragma once

#include <imgui.h>

#include <chrono>

#include "ui/windows.hpp"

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
  /// The backend's displayed image, valid until this frame ends.
  virtual ImTextureID picture(Backend& backend) = 0;
  /// An rgba8 picture from the host, valid until this frame ends. Once in a frame at most.
  virtual ImTextureID upload(const Array& pixels) = 0;
  /// Ends the ImGui frame and shows it.
  virtual void present(bool vsync) = 0;

 protected:
  explicit Presenter(GLFWwindow* window);
  virtual void begin_renderer_frame() = 0;

 private:
  using Clock = std::chrono::steady_clock;

  GLFWwindow* window_;
  Clock::time_point last_frame_ = Clock::now();
  Clock::time_point display_asked_;
};

/// Shows GL's pictures directly. Those of one Vulkan device go through memory that GL imports, or
/// else through the host.
std::unique_ptr<Presenter> make_gl_presenter(Windows& windows, Devices& devices);

/// Shows the pictures of backends on this stage's device. Throws Unavailable if the driver refuses
/// a swapchain.
std::unique_ptr<Presenter> make_vulkan_presenter(Windows& windows, Stage& stage);

}  // namespace app::ui
