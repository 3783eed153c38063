#pragma once

#include <vector>

#include "faults/fault.hpp"

namespace app {

/// Starts the program again, for "auto" to take a backend that neither needs the failed driver nor
/// is in `lost_before`. Returns if there is none. `session` goes to the new process.
void carry_on_elsewhere(const Fault& fault, std::vector<std::string> lost_before,
                        const std::string& session = {});

}  // namespace app
