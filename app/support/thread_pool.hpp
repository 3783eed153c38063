#pragma once

#include <condition_variable>
#include <deque>
#include <thread>
#include <vector>

#include "support/parallel.hpp"

namespace app {

/// Runs work on threads that start when the first work arrives. Job uses one pool for the whole
/// process. Only work that is tied to a thread needs a pool of its own.
class ThreadPool {
 public:
  /// Each thread calls `at_exit` before it ends.
  explicit ThreadPool(
      unsigned size, std::function<void()> at_exit = [] {})
      : size_(size), at_exit_(std::move(at_exit)) {}
  ~ThreadPool() { stop(); }

  /// `work` must not throw.
  void add(std::function<void()> work, Urgency urgency) {
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    while (threads_.size() < size_) threads_.emplace_back([this] { serve(); });
    (urgency == Urgency::needed ? needed_ : ahead_).push_back(std::move(work));
    added_.notify_one();
  }

  /// Waits for the work that has begun, and starts no more.
  void stop() {
    {
      const std::scoped_lock lock(mutex_);
      stopped_ = true;
    }
    added_.notify_all();
    threads_.clear();
  }

 private:
  void serve() {
    while (const std::function<void()> work = take()) work();
    at_exit_();
  }

  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    added_.wait(lock, [&] { return stopped_ || !needed_.empty() || !ahead_.empty(); });
    if (stopped_) return {};
    auto& queue = needed_.empty() ? ahead_ : needed_;
    std::function<void()> work = std::move(queue.front());
    queue.pop_front();
    return work;
  }

  unsigned size_;
  std::function<void()> at_exit_;
  std::mutex mutex_;
  std::condition_variable added_;
  bool stopped_ = false;
  std::deque<std::function<void()>> needed_;
  std::deque<std::function<void()>> ahead_;
  std::vector<std::jthread> threads_;
};

}  // namespace app
