#pragma once

#include "engine/compile_ahead.hpp"
#include "tools/inspect/threads.hpp"
#include "tools/verify/verifier.hpp"

namespace app {

/// Counts the threads whose records break the definitions of the indices, or of warps.
std::vector<Measure> judge_launch(const Launch& launch);

void compile_threads(const Verifier& verifier, CompileAhead& ahead);

/// Launches each of the nine grid and block dimensionalities on every backend. Each is compared
/// with the definitions, so backends that pass agree with each other.
void verify_threads(const Verifier& verifier);

}  // namespace app
