#pragma once

#include <memory>
#include <string>
#include <vector>

#include "faults/watchdog.hpp"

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

/// A fault can leave the GPU stalled for every process. So a relaunch gives up unless it destroys
/// this in good time, once frames have finished. Null in any other process.
std::unique_ptr<Watchdog> start_probation();

}  // namespace app
