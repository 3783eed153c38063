#pragma once

#include <functional>
#include <thread>

namespace app {

/// Gives a loop a few seconds to notice Ctrl-C, SIGTERM or SIGHUP, so that it can tell being asked
/// to end from being killed while it hangs. After that time, or on a second signal, the process
/// ends as it usually would. Only one may exist at a time.
class TerminationWatch {
 public:
  /// `wake` is called on another thread, to interrupt the loop's sleep.
  explicit TerminationWatch(std::function<void()> wake);

  /// Ends the process by the signal, if one has come.
  ~TerminationWatch();

  [[nodiscard]] static bool requested();

 private:
  std::jthread thread_;
};

}  // namespace app
