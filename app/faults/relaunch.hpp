#pragma once

#include <string>
#include <vector>

namespace app {

/// What a process that met a fault tells the one that replaces it.
struct Aftermath {
  std::string reason;
  /// The backends that "auto" must pass over.
  std::vector<std::string> lost_backends;
  /// Whatever else the command needs to go on.
  std::string session;
};

/// Replaces this process with a new run of the same command line. Throws if it cannot.
[[noreturn]] void relaunch(const Aftermath& aftermath);

/// What the replaced process left. Empty unless this one is a relaunch.
const Aftermath& aftermath();

}  // namespace app
