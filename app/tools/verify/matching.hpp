#pragma once

#include "data/array.hpp"

namespace app {

struct MatchLimits {
  /// Two values may be partners if they differ by at most `tolerance` times the larger of
  /// `typical` and their magnitude.
  double tolerance = 0;
  double typical = 1;
  /// How many elements may stay without a partner.
  std::size_t misses = 0;
};

/// Returns `expected` with its elements, of `channels` values each, reordered so that each lies
/// where its partner in `actual` does. Elements without a partner are paired in sorted order. Both
/// arrays have the same type and shape, and only finite values.
Array match_elements(const Array& actual, const Array& expected, unsigned channels,
                     const MatchLimits& limits);

}  // namespace app
