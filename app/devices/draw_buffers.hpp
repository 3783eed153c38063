#pragma once

#include <algorithm>

#include "plan/plan.hpp"

namespace app {

/// Tells whether a draw takes its indices or its counts from a buffer. A barrier that covers those
/// reads stalls the GPU for longer, so other plans leave them out.
inline bool draws_from_buffers(const Plan& plan) {
  return std::ranges::any_of(plan.drawings,
                             [](const Drawing& each) { return each.indices || each.counts; });
}

}  // namespace app
