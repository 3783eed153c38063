#pragma once

// Work on other cores. All of it shares one thread for each core, however much is started.

#include <functional>
#include <future>
#include <memory>
#include <mutex>

namespace app {

/// A free thread takes `ahead` work only if there is no `needed` work.
enum class Urgency { needed, ahead };

/// Queues work that throws nothing and that nobody waits for. Job is the usual way in.
void run_in_background(std::function<void()> work, Urgency urgency);

/// A value that is made in the background, or by whoever asks for it first. So jobs can wait for
/// jobs without running out of threads. The pool never owns the value or what `make` captured:
/// both are gone when the destructor returns, so they may refer to whatever outlives the Job.
template <class Value>
class Job {
 public:
  explicit Job(std::function<Value()> make, Urgency urgency = Urgency::needed)
      : task_(std::make_unique<Task>(std::move(make))) {
    run_in_background(
        [claim = claim_, task = task_.get()] { std::call_once(*claim, &Task::run, task); },
        urgency);
  }
  Job(Job&&) noexcept = default;
  Job& operator=(Job&&) = delete;

  /// Cancels the work, or waits for it if it has begun.
  ~Job() {
    if (claim_) std::call_once(*claim_, [] {});
  }

  [[nodiscard]] bool ready() const {
    return task_->value.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Throws what making the value threw. The first call also frees what `make` captured.
  decltype(auto) get() const {
    std::call_once(*claim_, &Task::run, task_.get());
    std::call_once(task_->freed, [&] { task_->make = nullptr; });
    return task_->value.get();
  }

 private:
  struct Task {
    explicit Task(std::function<Value()> work) : make(std::move(work)) {}

    void run() { packaged(); }

    std::function<Value()> make;
    std::packaged_task<Value()> packaged{std::ref(make)};
    std::once_flag freed;
    std::shared_future<Value> value = packaged.get_future();
  };

  /// The pool shares only this flag, and touches the task only if it is the first to claim it.
  std::shared_ptr<std::once_flag> claim_ = std::make_shared<std::once_flag>();
  std::unique_ptr<Task> task_;
};

/// Returns a number from 1 to 32: more threads would cost memory and gain little.
unsigned core_count();

/// Calls `work` with each index below `count`, on all cores, and waits for it.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace app
