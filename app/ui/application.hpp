#pragma once

#include <chrono>

#include "engine/ahead.hpp"
#include "ui/availability.hpp"
#include "ui/continuity.hpp"
#include "ui/editor.hpp"
#include "ui/long_frame.hpp"
#include "ui/theme.hpp"
#include "ui/tool.hpp"

namespace app::ui {

struct Start {
  Session session;
  /// Empty takes the session's backend if that works, and else "auto".
  std::string backend;
  DeviceOptions devices;
  /// Its viewport is the picture's first size.
  Request request;
  /// If the scene is from a folder, its files as it was read from them.
  folder::Files files;
};

/// The picture that fills a window of this geometry, or the default one.
Extent first_picture_size(const Geometry& geometry);

/// The interactive program: one simulation, its panels, and the window that shows them.
class Application {
 public:
  /// GLFW must be running.
  Application(const Start& start, SettingsFile& settings);

  /// Sleeps while there is nothing to do, then shows a frame and acts on the user's input. Returns
  /// false once the user has quit.
  bool turn();
  /// Returns the number of complaints from validation.
  unsigned finish();

  [[nodiscard]] Controls& controls() { return controls_; }
  [[nodiscard]] Simulation& simulation() { return simulation_; }
  [[nodiscard]] Availability& availability() { return availability_; }
  [[nodiscard]] GLFWwindow* window() const { return presenter_->window(); }

 private:
  using Clock = std::chrono::steady_clock;

  /// Null for the bare scene.
  [[nodiscard]] Tool* tool() const { return tools_.at(static_cast<std::size_t>(view_)).get(); }
  [[nodiscard]] bool picture_covered() const {
    return tool() != nullptr && tool()->dock_height() == 0;
  }
  [[nodiscard]] bool running() const { return !controls_.paused && !picture_covered(); }
  Configuration first_configuration(const Start& start);
  /// Returns whether the window can be seen.
  bool await_events();
  Ran run_scene(const Pointer& pointer);
  void follow_view();
  void advance_tool();
  void frame();
  /// Begins the window's frame, with all the panels that come before the picture.
  PictureArea begin_window_frame(bool waiting = false);
  void end_window_frame(const PictureArea& area, Ran ran);
  /// The simulations' FrameMonitor. It keeps the window responding.
  bool wait_for_long_frame(const FrameProgress& progress);
  void after_cancel();
  [[nodiscard]] bool closing() const;
  void follow_pointer(const Pointer& pointer);
  void follow_size(Extent size);
  void carry_out_requests();
  void refuse(const std::string& reason);
  void reconfigure();
  void compile_other_scenes();
  void show_stray();
  void attach_presenter();
  void show_title();

  // First, since a fault often comes to light as the others are destroyed.
  Continuity continuity_;
  Windows windows_;
  Devices devices_;
  Simulation simulation_;
  Theme theme_;
  std::unique_ptr<Presenter> presenter_;
  Controls controls_;
  Availability availability_;
  CompileAhead ahead_{devices_};
  const Route* compiled_for_ = nullptr;
  Editor editor_;
  /// In the order of View.
  std::array<std::unique_ptr<Tool>, views.size()> tools_;
  View view_ = View::scene;
  /// Why the driver refused a swapchain, once it has.
  std::string swapchain_obstacle_;
  bool picture_stale_ = true;
  /// The layout of the window's frame, from its beginning until it is presented.
  std::optional<PictureArea> open_frame_;
  std::optional<LongFrame> long_frame_;
  LongFrame::Verdict verdict_ = LongFrame::Verdict::go_on;
  /// The picture of a stopped frame is drawn again only if that is quick.
  bool redraw_is_optional_ = false;
  /// A tool must take no input from within its own advance().
  bool tool_advancing_ = false;
  Extent area_size_;
  bool size_pending_ = false;
  Clock::time_point area_changed_;
  Clock::time_point woken_ = Clock::now();
  int frames_awake_ = 0;
};

}  // namespace app::ui
