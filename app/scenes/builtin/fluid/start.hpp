#pragma once

#include "data/array.hpp"

namespace app::fluid {

/// size × size × 2: eddies without divergence or mean flow, the same at every size.
Array initial_velocity(unsigned size);

/// size × size × 4: bands of ink that look as if those eddies had already wound them up.
Array initial_dye(unsigned size);

}  // namespace app::fluid
