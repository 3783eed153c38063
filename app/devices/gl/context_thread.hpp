#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "devices/gl/context.hpp"

namespace app::gl {

/// Runs work in order, on a thread that has a context of its own. What has not begun is dropped on
/// destruction.
class ContextThread {
 public:
  /// `context` must be current nowhere.
  explicit ContextThread(std::unique_ptr<Context> context);

  std::future<void> add(std::function<void()> work);

 private:
  void serve(const std::stop_token& stop);

  std::unique_ptr<Context> context_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::packaged_task<void()>> waiting_;
  std::jthread thread_;
};

}  // namespace app::gl
