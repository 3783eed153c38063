#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "support/scratch_folder.hpp"

namespace app {

using Words = std::vector<std::string>;

struct Finished {
  /// The exit code, or 128 plus the signal.
  int code = 0;
  std::string out;
  std::string err;
};

/// A child process, stopped on destruction if it is still running.
class Process {
 public:
  /// `environment` holds arguments for env(1): "NAME=VALUE", or "-u" and a name.
  Process(const Words& command, const std::filesystem::path& folder, const Words& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Finished wait();
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

 private:
  ScratchFolder streams_;
  pid_t id_ = 0;
};

/// The command that runs the program under test with these arguments.
Words tandem_command(Words arguments);

}  // namespace app
