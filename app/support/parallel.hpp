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
/// jobs without running out of threads.
template <class Value>
class Job {
 public:
  explicit Job(std::function<Value()> make, Urgency urgency = Urgency::needed)
      : task_(std::make_shared<Task>(std::move(make))) {
    run_in_background([task = task_] { task->run(); }, urgency);
  }
  Job(Job&&) noexcept = default;
  Job& operator=(Job&&) = delete;

  /// Cancels the work, or waits for it if it has begun.
  ~Job() {
    if (task_) std::call_once(task_->claim, [&] { task_->make = nullptr; });
  }

  [[nodiscard]] bool ready() const {
    return task_->value.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Throws what making the value threw.
  [[nodiscard]] const Value& get() const {
    task_->run();
    return task_->value.get();
  }

 private:
  struct Task {
    explicit Task(std::function<Value()> work) : make(std::move(work)) {}

    void run() {
      std::call_once(claim, [&] {
        try {
          promise.set_value(make());
        } catch (...) {
          promise.set_exception(std::current_exception());
        }
        make = nullptr;  // frees what it captured
      });
    }

    std::function<Value()> make;
    std::once_flag claim;
    std::promise<Value> promise;
    std::shared_future<Value> value = promise.get_future();
  };

  std::shared_ptr<Task> task_;
};

/// From 1 to 32: more would cost memory and gain little.
unsigned core_count();

/// Calls `work` with each index below `count`, on all cores, and waits for it.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace app
