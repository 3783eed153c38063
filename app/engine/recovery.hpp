#pragma once

#include "backends/routes/routes.hpp"
#include "faults/fault.hpp"

namespace app {

/// Starts the program again, for "auto" to take another backend than `failed` and than those in
/// `lost_before`. Returns if there is no other. `session` goes to the new process.
void carry_on_elsewhere(const Fault& fault, const Route& failed,
                        std::vector<std::string> lost_before, const std::string& session = {});

}  // namespace app
