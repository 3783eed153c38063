#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "backends/registry.hpp"
#include "ui/session/session.hpp"
#include "ui/window/wake.hpp"

namespace app::ui {

class Presenter;

/// The place where the window appears, which is a desktop or a browser. It supplies the input and
/// takes the frames. Only the main thread may use it; other threads have wake_window().
class Platform {
 public:
  using Clock = std::chrono::steady_clock;

  Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  /// Returns `options` with what the devices need in order to present here.
  virtual DeviceOptions attach(DeviceOptions options) = 0;
  /// Returns a presenter that suits the backend. There can be only one at a time.
  virtual std::unique_ptr<Presenter> make_presenter(Backend& backend, Devices& devices) = 0;
  /// Says why Vulkan's frames are shown through OpenGL, once the driver has refused a swapchain.
  [[nodiscard]] virtual std::string swapchain_obstacle() const { return ""; }

  virtual void poll_events() = 0;
  /// Sleeps until there is input, wake_window() is called, or the deadline passes.
  virtual void wait_for_events(std::optional<Clock::time_point> deadline) = 0;
  /// Tells whether nobody can see the window. A browser's frames can still be drawn then.
  [[nodiscard]] virtual bool hidden() = 0;
  /// Tells whether anybody has the window open, even if it is minimized or in a background tab.
  [[nodiscard]] virtual bool attended() const { return true; }
  [[nodiscard]] virtual bool close_requested() const { return false; }
  /// Tells whoever is looking that the program is ending. The destructor does so too, but a signal
  /// ends the process before that runs.
  virtual void finish() {}
  /// Returns the page's address with its token, or nothing on a desktop.
  [[nodiscard]] virtual std::string url() const { return ""; }

  /// Returns the factor by which the panels are to be enlarged.
  [[nodiscard]] virtual float content_scale() const = 0;
  virtual void set_title(const std::string& title) = 0;
  /// Asks for a window of this size, before scaling for HiDPI. A browser's page keeps its own.
  virtual void resize(Extent size) = 0;
  virtual void toggle_full_screen() = 0;
  /// Brings `geometry` up to date with the window, if it has a place to remember.
  virtual void measure(Geometry& /*geometry*/) const {}

  /// Returns the files that were dropped on the window since the last call.
  virtual std::vector<std::filesystem::path> take_dropped() = 0;
  /// Gives the user a file, in the working directory or as a download, and never replaces one.
  /// Returns a notice that says so. `extension` includes its dot.
  virtual std::string save(const std::string& stem, const std::string& extension,
                           std::string contents) = 0;

 private:
  friend class Presenter;

  /// A presenter makes the platform Dear ImGui's platform backend for as long as it lives.
  virtual void connect_imgui(Api api) = 0;
  virtual void disconnect_imgui() = 0;
  /// Tells Dear ImGui the window's size and the new input.
  virtual void begin_frame() = 0;
  /// Calls `draw` at the right moment, with whether it is to wait for the display. That returns
  /// false if the frame had to be dropped.
  virtual void present(bool vsync, const std::function<bool(bool)>& draw) = 0;
};

}  // namespace app::ui
