#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>
#include <vector>

namespace app {
namespace {

class Pool {
 public:
  void add(std::function<void()> work, Urgency urgency) {
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    while (threads_.size() < core_count()) threads_.emplace_back([this] { serve(); });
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

  std::mutex mutex_;
  std::condition_variable added_;
  bool stopped_ = false;
  std::deque<std::function<void()>> needed_;
  std::deque<std::function<void()>> ahead_;
  std::vector<std::jthread> threads_;
};

/// Never destroyed, so that a Job can be made or destroyed at any time.
Pool& pool() {
  static Pool& shared = *new Pool;
  return shared;
}

/// A library can call exit() while jobs run, as Xlib does when the display closes. exit() destroys
/// its caller's thread-local objects before any static one, so the main thread gets one that stops
/// the pool while all the statics that a job may use still exist.
[[maybe_unused]] const bool stops_at_exit = [] {
  struct Stopper {
    ~Stopper() { pool().stop(); }
  };
  thread_local const Stopper stopper;
  return true;
}();

}  // namespace

void run_in_background(std::function<void()> work, Urgency urgency) {
  pool().add(std::move(work), urgency);
}

unsigned core_count() { return std::clamp(std::thread::hardware_concurrency(), 1U, 32U); }

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  // Runs of neighbours share cache lines. There are several for each core, since some may be busy.
  const std::size_t run = 1 + count / (std::size_t{8} * core_count());
  std::atomic<std::size_t> next = 0;
  const auto take_runs = [&] {
    for (std::size_t first = 0; (first = next.fetch_add(run)) < count;) {
      for (std::size_t i = first; i < std::min(first + run, count); ++i) work(i);
    }
  };
  std::vector<Job<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(core_count(), count))
    helpers.emplace_back(take_runs);
  take_runs();
  for (const auto& helper : helpers) helper.get();
}

}  // namespace app
