#pragma once

#include <chrono>

#include "ui/editor.hpp"
#include "ui/theme.hpp"
#include "ui/tool.hpp"

namespace app::ui {

/// The interactive program: one simulation, its panels, and the window that shows them.
class Application {
 public:
  /// The request's viewport is the picture's first size. If its scene is from a folder, `files`
  /// are as it was read from them. GLFW must be running.
  Application(const Request& request, const std::string& backend, const DeviceOptions& options,
              folder::Files files);

  /// Returns when the user quits, with the number of complaints from validation.
  unsigned run();

 private:
  using Clock = std::chrono::steady_clock;

  /// Null for the bare scene.
  [[nodiscard]] Tool* tool() const { return tools_.at(static_cast<std::size_t>(view_)).get(); }
  [[nodiscard]] bool picture_covered() const {
    return tool() != nullptr && tool()->dock_height() == 0;
  }
  [[nodiscard]] bool running() const { return !controls_.paused && !picture_covered(); }
  Ran run_scene(const Pointer& pointer);
  void follow_view();
  void advance_tool();
  void frame();
  void follow_pointer(const Pointer& pointer);
  void follow_size(Extent size);
  void carry_out_requests();
  void reconfigure();
  void follow_languages();
  void attach_presenter();
  void show_title();

  Windows windows_;
  Devices devices_;
  Simulation simulation_;
  Theme theme_;
  std::unique_ptr<Presenter> presenter_;
  Controls controls_;
  /// Why each route that this machine lacks is unavailable, whatever the scene.
  std::map<const Route*, std::string> lacking_;
  Editor editor_;
  /// In the order of View.
  std::array<std::unique_ptr<Tool>, views.size()> tools_;
  View view_ = View::scene;
  /// Why the driver refused a swapchain, once it has.
  std::string swapchain_obstacle_;
  bool picture_stale_ = true;
  Extent area_size_;
  bool size_pending_ = false;
  Clock::time_point area_changed_;
};

}  // namespace app::ui
