#pragma once

#include <sys/types.h>
#include <tandem/detail/viewer_channel.hpp>

namespace tandem::viewer {

/// Returns the first that is given of `named` and $TANDEM_PROGRAM, then `own` if it exists, and
/// otherwise a name to look for on the PATH.
std::string find_program(const std::string& named, const char* own);

/// The viewer's process. It has a session of its own, so that Ctrl-C reaches only the job, and none
/// of the job's standard streams, so that no pipeline waits for it.
class Process {
 public:
  /// `socket` becomes the process's end of the channel.
  Process(const std::string& program, int socket);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  [[nodiscard]] pid_t id() const { return id_; }
  /// Tells whether the process has exited within this time, and removes it if so.
  bool exits_within(std::chrono::milliseconds time);
  /// Gives the process a moment to exit, and then kills it.
  void end() noexcept;
  /// Lets the process run on.
  void detach() { running_ = false; }
  /// Returns how the process exited, and the last that it printed.
  [[nodiscard]] std::string describe_exit();

 private:
  detail::Descriptor log_;
  pid_t id_ = 0;
  bool running_ = true;
  std::optional<int> status_;
};

/// Closes a descriptor in every forked child for as long as it lives. The viewer learns of the
/// job's end by the socket's closing, which a worker's copy would delay.
class CloseOnFork {
 public:
  explicit CloseOnFork(int descriptor);
  CloseOnFork(const CloseOnFork&) = delete;
  CloseOnFork& operator=(const CloseOnFork&) = delete;
  ~CloseOnFork();

  [[nodiscard]] bool in_child() const;

 private:
  std::atomic<int>* entry_ = nullptr;
  unsigned forks_;
};

}  // namespace tandem::viewer
