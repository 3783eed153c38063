#pragma once

#include <sys/types.h>
#include <tandem/facts.hpp>

#include <chrono>

namespace app::doctor {

using Seconds = std::chrono::duration<double>;

struct Ending {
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
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Does not wait. Call it until it gives a value.
  std::optional<Ending> poll();

 private:
  void stop() noexcept;

  /// A file in memory: unlike a pipe, it never makes the child wait.
  struct AnswerFile {
    AnswerFile();
    AnswerFile(const AnswerFile&) = delete;
    AnswerFile& operator=(const AnswerFile&) = delete;
    ~AnswerFile();
    [[nodiscard]] std::string read() const;

    int descriptor;
  };

  AnswerFile answer_;
  Seconds timeout_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  pid_t id_ = 0;
};

/// In the child, first: it will die with its parent, and leave no core file.
void become_child();

/// In the child, last.
void send_answer(std::string_view answer);

}  // namespace app::doctor
