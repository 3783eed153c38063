#pragma once

#include <algorithm>
#include <cmath>

#include "scenes/draws/color_maps.hpp"

namespace app::draws {

/// Returns the index of the map that is centered on zero, and clear there in a volume.
inline std::size_t diverging_color_map() {
  const std::vector<std::string>& names = color_map_names();
  return static_cast<std::size_t>(std::ranges::find(names, "coolwarm") - names.begin());
}

/// Tells whether a volume's typical value is clearer in that map than in the others, which are
/// clear only at the low end, and would show it as fog.
inline bool suits_diverging_map(double low, double typical, double high) {
  if (!(low < 0 && high > 0)) return false;
  const double from_low = (typical - low) / (high - low);
  return from_low > 0.02 && std::abs(typical) / std::max(high, -low) < from_low;
}

}  // namespace app::draws
