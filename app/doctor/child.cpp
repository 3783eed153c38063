#include "doctor/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <format>
#include <memory>
#include <system_error>
#include <thread>

namespace app::doctor {
namespace {

using tandem::diagnosis::Outcome;

constexpr int answer_descriptor = 3;

void check_spawn(int error) {
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start a child process");
}

template <class Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

}  // namespace

Child::AnswerFile::AnswerFile()
    : descriptor(checked(memfd_create("answer", MFD_CLOEXEC), "memfd_create")) {}

Child::AnswerFile::~AnswerFile() { close(descriptor); }

std::string Child::AnswerFile::read() const {
  std::string text(static_cast<std::size_t>(checked(lseek(descriptor, 0, SEEK_END), "lseek")),
                   '\0');
  text.resize(
      static_cast<std::size_t>(checked(pread(descriptor, text.data(), text.size(), 0), "pread")));
  return text;
}

Child::Child(std::vector<std::string> arguments, Seconds timeout) : timeout_(timeout) {
  arguments.insert(arguments.begin(), "tandem");
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  check_spawn(posix_spawn_file_actions_init(&actions));
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &actions, posix_spawn_file_actions_destroy);
  check_spawn(posix_spawn_file_actions_adddup2(&actions, answer_.descriptor, answer_descriptor));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    check_spawn(posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0));
  check_spawn(posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, words.data(), environ));
}

Child::~Child() { stop(); }

void Child::stop() noexcept {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  // A process that is stuck inside a kernel driver may never die, so nobody here waits for that.
  try {
    std::thread([id = id_] { waitpid(id, nullptr, 0); }).detach();
  } catch (const std::exception&) {
    waitpid(id_, nullptr, WNOHANG);
  }
  id_ = 0;
}

std::optional<Ending> Child::poll() {
  const Seconds took = std::chrono::steady_clock::now() - start_;
  int status = 0;
  const pid_t ended = waitpid(id_, &status, WNOHANG);
  if (ended == 0) {
    if (took < timeout_) return std::nullopt;
    stop();
    return Ending{Outcome::hung, std::format("no answer in {:g} s", timeout_.count()), took};
  }
  // Where SIGCHLD is ignored, waitpid() fails and there is only the answer to go by.
  id_ = 0;
  if (WIFSIGNALED(status)) return Ending{Outcome::crashed, strsignal(WTERMSIG(status)), took};
  std::string answer = answer_.read();
  if (WEXITSTATUS(status) != 0 || answer.empty())
    return Ending{Outcome::crashed, std::format("exit code {}", WEXITSTATUS(status)), took};
  return Ending{Outcome::worked, std::move(answer), took};
}

void become_child() {
  const rlimit none{};
  checked(setrlimit(RLIMIT_CORE, &none), "setrlimit");
  checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
}

void send_answer(std::string_view answer) {
  while (!answer.empty()) {
    answer.remove_prefix(static_cast<std::size_t>(
        checked(write(answer_descriptor, answer.data(), answer.size()), "cannot answer")));
  }
}

}  // namespace app::doctor
