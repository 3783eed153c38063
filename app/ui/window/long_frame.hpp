#pragma once

#include "ui/panels/panels.hpp"

namespace app::ui {

/// Decides what the window does while it waits for a long frame, and shows the frame's progress.
class LongFrame {
 public:
  enum class Verdict {
    go_on,
    stopped,     ///< The user has cancelled or paused.
    superseded,  ///< The user has asked for something else, which should not have to wait.
  };

  /// The controls that the frame was started for.
  struct Purpose {
    Configuration configuration;
    View view = View::scene;
    bool paused = false;
  };

  explicit LongFrame(Purpose purpose) : purpose_(std::move(purpose)) {}

  /// Tells whether the window is due to be drawn. A frame of under half a second never interrupts
  /// it.
  [[nodiscard]] bool due(const FrameProgress& progress);
  /// Draws the progress bar and its button, and judges what the user has done since the start.
  [[nodiscard]] Verdict draw(const FrameProgress& progress, const Controls& controls,
                             const PictureArea& area);

 private:
  Purpose purpose_;
  double drawn_at_ = 0;
  bool shown_ = false;
  bool stop_wanted_ = false;
};

}  // namespace app::ui
