#pragma once

#include <chrono>
#include <memory>
#include <span>

#include "plan/device_traits.hpp"

struct GLFWwindow;
struct wl_display;
struct wl_event_queue;
struct wl_proxy;

namespace app::ui {

/// Does for a visible Wayland window what GLFW leaves out. Wayland has no query for whether a
/// window can be seen: the compositor just stops asking for frames, and a driver that waits for
/// that request blocks. So the drivers present without waiting, and this class sets the pace.
///
/// It uses an event queue of its own, and so never runs GLFW's input callbacks.
class WaylandSurface {
 public:
  explicit WaylandSurface(GLFWwindow* window);

  /// Waits briefly until the compositor wants another frame.
  void wait_for_frame_callback();
  /// Call it just before presenting.
  void request_frame_callback();
  /// Call it if the frame was not presented after all.
  void cancel_frame_callback() { frame_callback_.reset(); }
  /// Tells whether the compositor has stopped asking for frames. glfwWaitEvents() returns when it
  /// asks.
  [[nodiscard]] bool hidden();

  /// Receives the compositor's replies to the last frame, which would wake glfwWaitEvents() as if
  /// they were input. It takes a few refresh periods, or until there is input.
  void discard_replies();

  /// Presents BGRA pixels, bottom row first, through shared memory.
  void present(Extent size, std::span<const std::byte> pixels);

 private:
  using Clock = std::chrono::steady_clock;
  using Proxy = std::unique_ptr<wl_proxy, void (*)(wl_proxy*)>;

  /// Handles this queue's events, and waits for some until `deadline` at the latest. Returns
  /// whether there is both time left and a connection.
  bool dispatch(Clock::time_point deadline);
  [[nodiscard]] bool input_is_pending() const;
  [[nodiscard]] Proxy wrap(void* object) const;
  void bind_shared_memory();

  wl_display* display_;
  std::unique_ptr<wl_event_queue, void (*)(wl_event_queue*)> queue_;
  Proxy surface_;
  Proxy frame_callback_{nullptr, nullptr};
  Clock::time_point frame_deadline_;
  Proxy shared_memory_{nullptr, nullptr};
  Proxy buffer_{nullptr, nullptr};
};

}  // namespace app::ui
