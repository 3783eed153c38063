#include "support/process.hpp"

#include <csignal>
#include <cstdint>
#include <experimental/scope>
#include <system_error>

namespace app {
namespace {

void check(const std::error_code& error) {
  if (error) throw std::system_error(error);
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, int output,
                           bool shares_stderr) {
  reproc::options options;
  options.redirect.out.type = reproc::redirect::handle_;
  options.redirect.out.handle = output;
  options.redirect.err.type = shares_stderr ? reproc::redirect::parent : reproc::redirect::discard;
  // A process that is stuck inside a kernel driver may never die.
  options.stop.first = {reproc::stop::kill, std::chrono::seconds(1)};
  check(process_.start(command, options));
}

bool ChildProcess::write(std::span<const std::byte> bytes) {
  // With SIGPIPE blocked, a write to a closed pipe fails instead of ending the process. These calls
  // fail only for an invalid signal or operation.
  sigset_t pipe{};
  sigset_t previous{};
  sigaddset(&pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe, &previous);
  const std::experimental::scope_exit unblock([&] {
    const timespec no_wait{};
    sigtimedwait(&pipe, nullptr, &no_wait);  // This discards the signal, if there is one.
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  });
  while (!bytes.empty()) {
    const auto [written, error] =
        process_.write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (error == std::errc::broken_pipe) return false;
    if (error == std::errc::interrupted) continue;
    check(error);
    bytes = bytes.subspan(written);
  }
  return true;
}

int ChildProcess::wait() {
  check(process_.close(reproc::stream::in));
  const auto [status, error] = process_.wait(reproc::infinite);
  check(error);
  return status;
}

std::optional<int> ChildProcess::poll() {
  const auto [status, error] = process_.wait(reproc::milliseconds(0));
  if (error == std::errc::timed_out) return std::nullopt;
  if (error == std::errc::no_child_process)
    return 0;  // Where SIGCHLD is ignored, there is no status.
  check(error);
  return status;
}

}  // namespace app
