#pragma once

#include <chrono>
#include <optional>

namespace app::ui {

/// Ends the window's sleep in Platform::wait_for_events(), or else its next one. Any thread may
/// call it at any time.
void wake_window();

/// Tells wake_window() whether GLFW is running, and so has to be woken too.
void set_glfw_running(bool running);

/// Sleeps until wake_window() is called or the deadline passes, and returns whether it was called.
/// It is for a platform without GLFW.
bool sleep_until_woken(std::optional<std::chrono::steady_clock::time_point> deadline);

}  // namespace app::ui
