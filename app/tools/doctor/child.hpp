#pragma once

#include <tandem/facts.hpp>

#include <chrono>
#include <functional>

#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace app::doctor {

using Seconds = std::chrono::duration<double>;

struct ChildResult {
  /// `worked` if it exited in good order with an answer; otherwise `crashed` or `hung`.
  tandem::diagnosis::Outcome outcome{};
  /// The answer, or how it ended.
  std::string text;
  Seconds took{};
};

/// This program, started again with other arguments. It is killed if it still runs on destruction.
/// Whatever it or a driver prints is dropped.
class Child {
 public:
  Child(std::vector<std::string> arguments, Seconds timeout);

  /// Does not wait. Call it until it gives a value.
  std::optional<ChildResult> poll();

 private:
  /// This is a file in memory: unlike a pipe, it never makes the child wait.
  Descriptor answer_;
  ChildProcess process_;
  Seconds timeout_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Runs in the child, and sends what `answer` returns. The child dies with its parent, and leaves
/// no core file.
void answer_parent(const std::function<std::string()>& answer);

}  // namespace app::doctor
