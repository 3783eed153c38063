#include "support/process.hpp"

#include <reproc++/reproc.hpp>

#include <csignal>
#include <cstdint>
#include <system_error>

namespace app {
namespace {

void check(const std::error_code& error) {
  if (error) throw std::system_error(error);
}

/// Makes this thread's writes to a closed pipe fail instead of ending the process.
class BlockedPipeSignal {
 public:
  // These calls fail only for an invalid signal or operation.
  BlockedPipeSignal() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &previous_);
  }
  BlockedPipeSignal(const BlockedPipeSignal&) = delete;
  BlockedPipeSignal& operator=(const BlockedPipeSignal&) = delete;
  ~BlockedPipeSignal() {
    const timespec no_wait{};
    sigtimedwait(&pipe_, nullptr, &no_wait);  // This discards the signal, if there is one.
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
  }

 private:
  sigset_t pipe_{};
  sigset_t previous_{};
};

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, int output, bool shares_stderr)
    : process_(std::make_unique<reproc::process>()) {
  reproc::options options;
  options.redirect.out.type = reproc::redirect::handle_;
  options.redirect.out.handle = output;
  options.redirect.err.type = shares_stderr ? reproc::redirect::parent : reproc::redirect::discard;
  // A process that is stuck inside a kernel driver may never die.
  options.stop.first = {reproc::stop::kill, std::chrono::seconds(1)};
  check(process_->start(command, options));
}

ChildProcess::~ChildProcess() = default;

bool ChildProcess::write(std::span<const std::byte> bytes) {
  const BlockedPipeSignal blocked;
  while (!bytes.empty()) {
    const auto [written, error] =
        process_->write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (error == std::errc::broken_pipe) return false;
    if (error == std::errc::interrupted) continue;
    check(error);
    bytes = bytes.subspan(written);
  }
  return true;
}

int ChildProcess::wait() {
  check(process_->close(reproc::stream::in));
  const auto [status, error] = process_->wait(reproc::infinite);
  check(error);
  return status;
}

std::optional<int> ChildProcess::poll() {
  const auto [status, error] = process_->wait(reproc::milliseconds(0));
  if (error == std::errc::timed_out) return std::nullopt;
  if (error == std::errc::no_child_process)
    return 0;  // Where SIGCHLD is ignored, there is no status.
  check(error);
  return status;
}

}  // namespace app
