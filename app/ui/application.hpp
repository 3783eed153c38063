#pragma once

#include <chrono>

#include "ui/bench_panel.hpp"
#include "ui/panels.hpp"
#include "ui/presenter.hpp"
#include "ui/theme.hpp"

namespace app::ui {

/// The interactive program: one simulation, its panels, and the window that shows them.
class Application {
 public:
  /// The request's viewport is the picture's first size. GLFW must be running.
  Application(const Request& request, const std::string& backend, const DeviceOptions& options);

  /// Returns when the user quits, with the number of complaints from validation.
  unsigned run();

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool running() const { return !controls_.paused && !bench_.is_open(); }
  void frame();
  void follow_pointer(const Pointer& pointer);
  void follow_size(Extent size);
  void carry_out_requests();
  void reconfigure();
  void attach_presenter();
  void show_title();

  Windows windows_;
  Devices devices_;
  Simulation simulation_;
  Theme theme_;
  std::unique_ptr<Presenter> presenter_;
  Controls controls_;
  BenchPanel bench_{devices_};
  /// Why the driver refused a swapchain, once it has.
  std::string swapchain_obstacle_;
  bool picture_stale_ = true;
  Extent area_size_;
  bool size_pending_ = false;
  Clock::time_point area_changed_;
};

}  // namespace app::ui
