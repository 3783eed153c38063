#include "process.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

using namespace std::chrono_literals;
using detail::fail;

void require(int error) {
  if (error != 0) {
    fail(ErrorCode::no_window, "the viewer cannot be started: {}",
         std::generic_category().message(error));
  }
}

/// Returns a copy whose number none of the child's first descriptors has.
detail::Descriptor out_of_the_way(int descriptor) {
  detail::Descriptor copy(
      fcntl(descriptor, F_DUPFD_CLOEXEC, detail::protocol::socket_descriptor + 1));
  require(copy ? 0 : errno);
  return copy;
}

/// Each entry is a descriptor plus 1, or 0. A fork handler can take no lock.
std::array<std::atomic<int>, 256> closed_on_fork;
std::atomic<unsigned> forks;

void after_fork_in_child() {
  ++forks;
  for (std::atomic<int>& entry : closed_on_fork) {
    if (const int value = entry.exchange(0); value != 0) close(value - 1);
  }
}

}  // namespace

std::string find_program(const std::string& named, const char* own) {
  if (!named.empty()) return named;
  const char* variable = std::getenv("TANDEM_PROGRAM");
  if (variable != nullptr && *variable != '\0') return variable;
  return access(own, X_OK) == 0 ? own : "tandem";
}

Process::Process(const std::string& program, int socket)
    : log_(out_of_the_way(detail::make_memory_file(0).get())) {
  const detail::Descriptor end = out_of_the_way(socket);
  posix_spawn_file_actions_t actions;
  require(posix_spawn_file_actions_init(&actions));
  const std::shared_ptr<void> own_actions(&actions, posix_spawn_file_actions_destroy);
  require(posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0));
  require(posix_spawn_file_actions_adddup2(&actions, log_.get(), STDOUT_FILENO));
  require(posix_spawn_file_actions_adddup2(&actions, log_.get(), STDERR_FILENO));
  require(
      posix_spawn_file_actions_adddup2(&actions, end.get(), detail::protocol::socket_descriptor));

  posix_spawnattr_t attributes;
  require(posix_spawnattr_init(&attributes));
  const std::shared_ptr<void> own_attributes(&attributes, posix_spawnattr_destroy);
  sigset_t signals;
  sigemptyset(&signals);
  require(posix_spawnattr_setsigmask(&attributes, &signals));
  sigfillset(&signals);
  require(posix_spawnattr_setsigdefault(&attributes, &signals));
  require(posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));

  std::string path = program;
  std::string command = "live";
  const std::array<char*, 3> arguments{path.data(), command.data(), nullptr};
  if (const int error =
          posix_spawnp(&id_, path.c_str(), &actions, &attributes, arguments.data(), environ)) {
    fail(ErrorCode::no_window,
         "the viewer needs the tandem program, and cannot start '{}' ({}): install the program "
         "too, and put it on the PATH or set TANDEM_PROGRAM to its path",
         program, std::generic_category().message(error));
  }
}

bool Process::exits_within(std::chrono::milliseconds time) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (running_) {
    int status = 0;
    const pid_t found = waitpid(id_, &status, WNOHANG);
    if (found > 0) status_ = status;
    // An error means that the job has waited for its children itself.
    running_ = found == 0;
    if (!running_ || std::chrono::steady_clock::now() >= deadline) break;
    std::this_thread::sleep_for(1ms);
  }
  return !running_;
}

void Process::end() noexcept {
  if (!exits_within(2s) && kill(id_, SIGKILL) == 0) exits_within(2s);
  running_ = false;
}

std::string Process::describe_exit() {
  exits_within(1s);
  std::string text = !status_ ? "the viewer has ended"
                     : WIFSIGNALED(*status_)
                         ? std::format("the viewer was ended by signal {}", WTERMSIG(*status_))
                         : std::format("the viewer exited with code {}", WEXITSTATUS(*status_));
  std::array<char, 2000> tail{};
  const off_t from = std::max<off_t>(lseek(log_.get(), 0, SEEK_END) - std::ssize(tail), 0);
  const ssize_t size = pread(log_.get(), tail.data(), tail.size(), from);
  if (size > 0) text.append(": ").append(tail.data(), static_cast<std::size_t>(size));
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

CloseOnFork::CloseOnFork(int descriptor) : forks_(forks) {
  static const int error = pthread_atfork(nullptr, nullptr, after_fork_in_child);
  require(error);
  for (std::atomic<int>& entry : closed_on_fork) {
    if (int unused = 0; !entry.compare_exchange_strong(unused, descriptor + 1)) continue;
    entry_ = &entry;
    return;
  }
  fail(ErrorCode::no_window, "a program can have at most {} viewers", closed_on_fork.size());
}

CloseOnFork::~CloseOnFork() { *entry_ = 0; }

bool CloseOnFork::in_child() const { return forks != forks_; }

}  // namespace tandem::viewer
