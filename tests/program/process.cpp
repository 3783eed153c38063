#include "program/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "support/files.hpp"

namespace app {

Process::Process(const Words& command, const std::filesystem::path& folder,
                 const Words& environment) {
  Words words{"env", "-C", folder};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(),
                                   O_WRONLY, 0);
  const int error = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command.front());
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

Finished Process::wait() {
  int status = 0;
  if (waitpid(std::exchange(id_, 0), &status, 0) < 0)
    throw std::runtime_error("the child process is lost");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

std::string Process::out() const { return read_file(streams_ / "out"); }

std::string Process::err() const { return read_file(streams_ / "err"); }

Words tandem_command(Words arguments) {
  arguments.insert(arguments.begin(), TANDEM_PROGRAM);
  return arguments;
}

}  // namespace app
