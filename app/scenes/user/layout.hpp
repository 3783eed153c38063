#pragma once

// A native source declares its own argument block. These hold it against the pass's description,
// and so against the other language's.

#include <optional>
#include <span>

#include "plan/plan.hpp"

namespace app::folder {

/// C++ to put after a native CUDA source. It compiles only if the source fits the kernel.
std::string cuda_layout_assertions(const Plan& plan, const Kernel& kernel);

/// Returns the text of the first of those assertions that failed in a compiler's log, if any did.
std::optional<std::string> failed_layout_assertion(const std::string& log);

/// Returns the first way in which a native compute shader does not fit the kernel, if there is one.
std::optional<std::string> spirv_layout_mismatch(const Plan& plan, const Kernel& kernel,
                                                 std::span<const std::uint32_t> code);

}  // namespace app::folder
