#pragma once

#include <vector>

#include "engine/simulation.hpp"
#include "faults/watchdog.hpp"

namespace app {

/// Starts the program again, for "auto" to take a backend that neither needs the failed driver nor
/// is in `lost_before`. Returns if there is none. `session` goes to the new process.
void carry_on_elsewhere(const Fault& fault, std::vector<std::string> lost_before,
                        const std::string& session = {});

/// A fault can leave the GPU stalled for every process. So a relaunch gives up unless a frame
/// finishes in good time. In any other process, this does nothing.
class Probation {
 public:
  Probation();
  void pass(Simulation& simulation);

 private:
  std::optional<Watchdog> watchdog_;
};

}  // namespace app
