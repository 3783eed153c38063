#pragma once

// The host's side of kernels/bounds.cuh.

#include <optional>
#include <span>

#include "scene/plan.hpp"

namespace app::cuda {

struct alignas(8) Stray {
  /// 0 for none, a buffer's slot plus 1, or the negated length of a shared array.
  std::int32_t array = 0;
  std::int32_t index = 0;
};

/// Each kernel of a plan that has checked ones gets one, in host memory that the GPU can write.
struct alignas(16) StrayReport {
  std::array<std::byte, 16> bin{};
  Stray stray;
};

/// The room that the plan's reports take, which is none if no kernel is checked.
std::size_t report_bytes(const Plan& plan);
/// Makes blank reports in that room.
std::span<StrayReport> start_reports(std::span<std::byte> memory);
/// Names the first pass that has strayed so far, with the array and the index.
std::optional<std::string> describe_stray(const Plan& plan, std::span<StrayReport> reports);

}  // namespace app::cuda
