#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>

#include "support/thread_pool.hpp"

namespace app {
namespace {

/// The pool is never destroyed, so that a Job can be made or destroyed at any time.
ThreadPool& pool() {
  static ThreadPool& shared = *new ThreadPool(core_count());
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
  // Neighboring indices share cache lines, so threads take them in runs. There are several runs for
  // each core, since some cores may be busy.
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
