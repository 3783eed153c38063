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

/// Returns, for each element of `actual`, the index of its partner in `expected`. Elements have
/// `channels` values, and those without a partner are paired in sorted order. Both arrays have the
/// same type and shape, and only finite values.
std::vector<std::size_t> pair_elements(const Array& actual, const Array& expected,
                                       unsigned channels, const MatchLimits& limits);

/// Returns the array with its elements taken in the given order.
Array reorder(const Array& array, const std::vector<std::size_t>& order);

}  // namespace app
