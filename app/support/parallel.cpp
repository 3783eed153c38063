#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>
#include <variant>
#include <vector>

namespace app {
namespace {

class Pool {
 public:
  Pool() {
    while (threads_.size() < core_count())
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }

  void add(std::function<void()> work, Urgency urgency) {
    const std::scoped_lock lock(mutex_);
    (urgency == Urgency::needed ? needed_ : ahead_).push_back(std::move(work));
    added_.notify_one();
  }

 private:
  void serve(const std::stop_token& stop) {
    while (const std::function<void()> work = take(stop)) work();
  }

  std::function<void()> take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!added_.wait(lock, stop, [&] { return !needed_.empty() || !ahead_.empty(); })) return {};
    auto& queue = needed_.empty() ? ahead_ : needed_;
    std::function<void()> work = std::move(queue.front());
    queue.pop_front();
    return work;
  }

  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::function<void()>> needed_;
  std::deque<std::function<void()>> ahead_;
  std::vector<std::jthread> threads_;
};

}  // namespace

void run_in_background(std::function<void()> work, Urgency urgency) {
  static Pool pool;
  pool.add(std::move(work), urgency);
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
    return std::monostate{};
  };
  std::vector<Job<std::monostate>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(core_count(), count))
    helpers.emplace_back(take_runs);
  take_runs();
  for (const auto& helper : helpers) static_cast<void>(helper.get());
}

}  // namespace app
