#pragma once

// Some changes come in bursts, and the window acts only once they have settled.

#include <chrono>
#include <utility>

#include "plan/device_traits.hpp"

namespace app::ui {

/// Tells when a paused window may sleep. ImGui spreads a burst of input over several frames, and
/// settles a frame or two after it.
class IdleTimer {
 public:
  void stay_awake() { frames_ = 0; }
  void restart() { *this = {}; }
  /// Counts a frame.
  [[nodiscard]] bool may_sleep() {
    return ++frames_ > 8 &&
           std::chrono::steady_clock::now() - since_ > std::chrono::milliseconds(300);
  }

 private:
  int frames_ = 0;
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
};

/// Holds back a new size while the window's edge is being dragged.
class ResizeDelay {
 public:
  /// Tells whether `size` is new and has lasted long enough to be used, once.
  [[nodiscard]] bool settles_on(Extent size) {
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(size_, size) != size) {
      changed_ = now;
      pending_ = true;
    }
    return now - changed_ > std::chrono::milliseconds(100) && std::exchange(pending_, false) &&
           size != Extent{};
  }
  [[nodiscard]] bool pending() const { return pending_; }

 private:
  Extent size_;
  bool pending_ = false;
  std::chrono::steady_clock::time_point changed_;
};

}  // namespace app::ui
