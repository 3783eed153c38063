#pragma once

#include <map>
#include <string>

#include "plan/plan.hpp"

namespace app::folder {

/// Rewrites a compiler's log for a kernel in the dialect. Each error gets its line as the user
/// wrote it, a caret, and advice if a name is unknown. The keys of `declarations` are the scene's
/// names.
std::string explain_errors(const std::string& log, const Plan& plan, const Kernel& kernel,
                           const std::map<std::string, std::string>& declarations);

}  // namespace app::folder
