#pragma once

#include "ui/window/platform.hpp"
#include "ui/window/windows.hpp"

namespace app::ui {

/// Shows the window on an X11 or Wayland display. GLFW must be running.
class Desktop final : public Platform {
 public:
  /// The arguments are those of Windows.
  Desktop(Extent size, bool debug_context, const Geometry& geometry)
      : windows_(size, debug_context, geometry) {}

  DeviceOptions attach(DeviceOptions options) override {
    return windows_.attach(std::move(options));
  }
  std::unique_ptr<Presenter> make_presenter(Backend& backend, Devices& devices) override;
  [[nodiscard]] std::string swapchain_obstacle() const override { return swapchain_obstacle_; }

  void poll_events() override;
  void wait_for_events(std::optional<Clock::time_point> deadline) override;
  [[nodiscard]] bool hidden() override { return windows_.hidden(); }
  [[nodiscard]] bool close_requested() const override;

  [[nodiscard]] float content_scale() const override;
  void set_title(const std::string& title) override;
  void resize(Extent size) override;
  void toggle_full_screen() override { windows_.toggle_full_screen(); }
  void measure(Geometry& geometry) const override { windows_.measure(geometry); }

  std::vector<std::filesystem::path> take_dropped() override { return windows_.take_dropped(); }
  std::string save(const std::string& stem, const std::string& extension,
                   std::string contents) override;

 private:
  void connect_imgui(Api api) override;
  void disconnect_imgui() override;
  void begin_frame() override;
  void present(bool vsync, const std::function<bool(bool)>& draw) override;

  /// Tells whether the last few frames had no input and the same panels. Call it once in each
  /// frame.
  bool is_idle();

  Windows windows_;
  /// This is the latest presenter's window.
  GLFWwindow* window_ = nullptr;
  std::string swapchain_obstacle_;
  std::size_t panels_hash_ = 0;
  unsigned unchanged_frames_ = 0;
  Clock::time_point display_asked_;
};

/// These two draw on the window of their API. The second throws Unavailable if the driver refuses a
/// swapchain.
std::unique_ptr<Presenter> make_window_presenter(Platform& platform, Windows& windows,
                                                 gl::Device& device);
std::unique_ptr<Presenter> make_window_presenter(Platform& platform, Windows& windows,
                                                 vulkan::Renderer& renderer);

}  // namespace app::ui
