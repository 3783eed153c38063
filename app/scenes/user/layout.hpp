#pragma once

#include <optional>
#include <span>

#include "plan/plan.hpp"

namespace app::folder {

/// Returns the first way in which a native compute shader does not fit the kernel, if there is one.
std::optional<std::string> spirv_layout_mismatch(const Plan& plan, const Kernel& kernel,
                                                 std::span<const std::uint32_t> code);

}  // namespace app::folder
