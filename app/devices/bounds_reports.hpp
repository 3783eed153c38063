#pragma once

// A plan with checked kernels has a BoundsViolation for each kernel, in host memory that the GPU
// can write.

#include <optional>
#include <span>

#include "compile/bounds_violation.hpp"
#include "plan/plan.hpp"

namespace app {

/// Returns the room that the plan's reports take, which is none if no kernel is checked.
std::size_t report_bytes(const Plan& plan);
/// Makes blank reports in that room.
std::span<BoundsViolation> start_reports(std::span<std::byte> memory);
/// Names the first pass that has used a bad index so far, with the array and the index.
std::optional<std::string> describe_violation(const Plan& plan, std::span<BoundsViolation> reports);

}  // namespace app
