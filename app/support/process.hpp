#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <reproc++/reproc.hpp>

namespace app {

/// A program that reads its standard input from this process and may share its stderr. The
/// destructor kills it if it is still running.
class ChildProcess {
 public:
  /// Looks `command[0]` up in PATH, and runs it without a shell. Its stdout goes to the descriptor
  /// `output`. Throws std::system_error if it cannot start.
  ChildProcess(const std::vector<std::string>& command, int output, bool shares_stderr = true);

  /// Returns false if the program has closed its input or has ended.
  [[nodiscard]] bool write(std::span<const std::byte> bytes);
  /// Closes the program's input and waits. Returns its exit code, or 128 plus the signal's number.
  [[nodiscard]] int wait();
  /// Returns the same if the program has ended, and does not wait.
  [[nodiscard]] std::optional<int> poll();

 private:
  reproc::process process_;
};

}  // namespace app
