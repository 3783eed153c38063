#pragma once

#include "tools/verify/verifier.hpp"

namespace app {

/// Checks the interop library against the drivers, and prints its matrix to `out`. `backend`,
/// unless empty, keeps only that backend's way of sharing. One that cannot run here is reported as
/// `when_unavailable`.
void verify_conformance(const Verifier& verifier, std::string_view backend,
                        Outcome when_unavailable, std::ostream& out);

}  // namespace app
