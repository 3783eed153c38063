#pragma once

#include <deque>
#include <functional>
#include <string>

namespace app {

/// Long work in short tasks, so that a caller can show progress or stop.
class StepwiseTask {
 public:
  StepwiseTask(const StepwiseTask&) = delete;
  StepwiseTask& operator=(const StepwiseTask&) = delete;

  [[nodiscard]] bool done() const { return next_ == tasks_.size(); }
  /// Returns the share that is done, from 0 to 1.
  [[nodiscard]] double progress() const {
    return static_cast<double>(next_) / static_cast<double>(tasks_.size());
  }
  /// Returns what the next call of advance() does.
  [[nodiscard]] const std::string& activity() const { return tasks_.at(next_).activity; }
  void advance() { tasks_.at(next_++).run(); }

 protected:
  StepwiseTask() = default;
  ~StepwiseTask() = default;

  /// A task may add others.
  void add_task(std::string activity, std::function<void()> run) {
    tasks_.push_back({std::move(activity), std::move(run)});
  }

 private:
  struct Task {
    std::string activity;
    std::function<void()> run;
  };

  std::deque<Task> tasks_;
  std::size_t next_ = 0;
};

}  // namespace app
