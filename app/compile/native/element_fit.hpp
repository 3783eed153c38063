#pragma once

#include "compile/native/debug_info.hpp"
#include "plan/plan.hpp"

namespace app::native {

/// Returns why a kernel cannot take a buffer's elements as `type`, if it cannot. The text continues
/// a sentence whose subject is the buffer.
std::optional<std::string> element_mismatch(const Type& type, ElementFormat format);

}  // namespace app::native
