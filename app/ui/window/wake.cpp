#include "ui/window/wake.hpp"

#include <GLFW/glfw3.h>

#include <condition_variable>
#include <mutex>
#include <utility>

namespace app::ui {
namespace {

std::mutex mutex;
std::condition_variable alarm;
bool woken = false;
bool glfw_running = false;

}  // namespace

void wake_window() {
  const std::scoped_lock lock(mutex);
  if (glfw_running) glfwPostEmptyEvent();
  woken = true;
  alarm.notify_all();
}

void set_glfw_running(bool running) {
  const std::scoped_lock lock(mutex);
  glfw_running = running;
}

bool sleep_until_woken(std::optional<std::chrono::steady_clock::time_point> deadline) {
  std::unique_lock lock(mutex);
  if (deadline) {
    alarm.wait_until(lock, *deadline, [] { return woken; });
  } else {
    alarm.wait(lock, [] { return woken; });
  }
  return std::exchange(woken, false);
}

}  // namespace app::ui
