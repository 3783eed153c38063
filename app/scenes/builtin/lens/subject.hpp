#pragma once

#include "plan/scene.hpp"

namespace app::lens {

/// Adds the draws of what the lens looks at: a tumbling knot among sparks. Returns their recorder.
decltype(Plan::record) add_subject(Plan& plan, ResourceId target);

}  // namespace app::lens
