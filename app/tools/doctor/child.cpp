#include "tools/doctor/child.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstring>
#include <format>

#include "support/files.hpp"

namespace app::doctor {
namespace {

using tandem::diagnosis::Outcome;

std::vector<std::string> for_this_program(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe"));
  return arguments;
}

}  // namespace

Child::Child(std::vector<std::string> arguments, Seconds timeout)
    : answer_(memfd_create("answer", MFD_CLOEXEC)),
      process_(for_this_program(std::move(arguments)), answer_.get(), false),
      timeout_(timeout) {}

std::optional<ChildResult> Child::poll() {
  const Seconds took = std::chrono::steady_clock::now() - start_;
  const std::optional<int> status = process_.poll();
  if (!status && took < timeout_) return std::nullopt;
  if (!status)
    return ChildResult{Outcome::hung, std::format("no answer in {:g} s", timeout_.count()), took};
  if (*status > 128) return ChildResult{Outcome::crashed, strsignal(*status - 128), took};
  std::string answer = read_file(std::format("/proc/self/fd/{}", answer_.get()));
  if (*status != 0 || answer.empty())
    return ChildResult{Outcome::crashed, std::format("exit code {}", *status), took};
  return ChildResult{Outcome::worked, std::move(answer), took};
}

void answer_parent(const std::function<std::string()>& answer) {
  const Descriptor parent = Descriptor::duplicate(STDOUT_FILENO);
  const rlimit none{};
  // From here on, what a driver prints goes the way of stderr, which the parent discards.
  if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0 || setrlimit(RLIMIT_CORE, &none) < 0 ||
      prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || dprintf(parent.get(), "%s", answer().c_str()) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot answer the parent process");
}

}  // namespace app::doctor
