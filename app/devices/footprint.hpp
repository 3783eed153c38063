#pragma once

#include <optional>

namespace app {

/// What a compiled kernel takes of an SM, as far as its API tells.
struct Footprint {
  std::optional<unsigned> registers;
  std::optional<std::size_t> shared_bytes;
  /// The share of an SM's warps that can be resident, from 0 to 1.
  std::optional<double> occupancy;
};

}  // namespace app
