#include "faults/relaunch.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <iostream>

#include "support/files.hpp"

namespace app {
namespace {

constexpr const char* variable = "TANDEM_AFTERMATH";

/// Descriptors that stayed open would keep the dead device's memory and the window alive.
void close_all_on_exec() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    // It fails only for one that another thread has just closed.
    if (descriptor > STDERR_FILENO) static_cast<void>(fcntl(descriptor, F_SETFD, FD_CLOEXEC));
  }
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Aftermath, reason, lost_backends, session)

void relaunch(const Aftermath& aftermath) {
  std::string words = read_file("/proc/self/cmdline");
  std::vector<char*> arguments;
  for (std::size_t start = 0; start < words.size(); start = words.find('\0', start) + 1)
    arguments.push_back(&words[start]);
  arguments.push_back(nullptr);

  const std::string text =
      nlohmann::json(aftermath).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::cout.flush();
  close_all_on_exec();
  if (setenv(variable, text.c_str(), 1) == 0)
    execv(std::filesystem::read_symlink("/proc/self/exe").c_str(), arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot start again");
}

const Aftermath& aftermath() {
  static const char* const text = std::getenv(variable);
  static const Aftermath left =
      text == nullptr ? Aftermath{} : nlohmann::json::parse(text).get<Aftermath>();
  return left;
}

}  // namespace app
