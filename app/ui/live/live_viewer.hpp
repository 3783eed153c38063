#pragma once

#include "ui/live/feed.hpp"
#include "ui/live/job_panel.hpp"
#include "ui/live/navigation.hpp"
#include "ui/live/style_controls.hpp"

namespace app::ui {

/// Makes the window that of tandem::Viewer. It decides when the job's news are taken, and answers
/// the job. It must be destroyed before the devices.
class LiveViewer {
 public:
  /// Each member says that something needs to be drawn again.
  struct News {
    bool picture = false;
    bool plots = false;
    /// Panels have changed, and take a few frames to settle.
    bool layout = false;
  };

  LiveViewer(live::Connection& connection, const ToolContext& bench, Platform& platform);
  LiveViewer(const LiveViewer&) = delete;
  LiveViewer& operator=(const LiveViewer&) = delete;
  ~LiveViewer() { bench_.controls.extra_controls = nullptr; }

  /// Sleeps until advance() has work, or the window has an event. Returns whether it was an event.
  bool sleep();
  /// Is called between frames. Unless the window `wants_arrays`, only snapshots take new ones.
  News advance(bool wants_arrays);

  /// These are called in this order in each of the window's frames. follow_input() returns whether
  /// the picture needs to be drawn again.
  void make_room();
  bool follow_input(const PictureArea& area);
  void draw(const PictureArea& area);
  void finish_frame(Ran ran);

  /// Tells whether a tandem::Picture is shown, which no button or hint may cover.
  [[nodiscard]] bool is_bare() const;
  /// Brings back each view's first camera.
  void reset();

  /// Tells whether the job has closed the viewer, or has ended with nobody looking.
  [[nodiscard]] bool is_done() const;

 private:
  using Clock = Platform::Clock;

  [[nodiscard]] bool takes_arrays() const {
    return wants_arrays_ || !connection_.snapshot_requests.empty();
  }
  /// Returns when arrays may next be taken.
  [[nodiscard]] Clock::time_point next_take() const;
  std::optional<Clock::time_point> next_wake();
  void answer_snapshot_requests();
  void read_probe(std::optional<Element> element);

  live::Connection& connection_;
  ToolContext bench_;
  Platform& platform_;
  Feed feed_{connection_, bench_};
  JobPanel panel_{connection_};
  Navigation navigation_;
  StyleControls styles_;

  bool wants_arrays_ = true;
  std::uint64_t steps_ = 0;
  /// News that come before this time wait for it.
  Clock::time_point next_update_;
  /// This is set while an array is known to be on its way.
  std::optional<Clock::time_point> awaited_since_;
  /// This is the last time that somebody was looking, or stopped doing so.
  std::optional<Clock::time_point> attended_at_;
  bool was_attended_ = false;
  bool has_shown_sidebar_ = false;
  bool had_popup_ = false;
  bool end_dismissed_ = false;
  bool range_is_stale_ = true;
  std::optional<Element> probed_;
  std::string probe_text_;
};

}  // namespace app::ui
