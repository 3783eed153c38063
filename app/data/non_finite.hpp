#pragma once

#include "data/array.hpp"

namespace app {

/// Counts the NaNs and infinities in an array that arrives in parts.
struct NonFiniteCount {
  /// `scalar` is a float type.
  void add(std::span<const std::byte> bytes, Scalar scalar);
  /// Such as "NaN in 3 of its 16 values".
  [[nodiscard]] std::string description() const;

  std::size_t values = 0;
  std::size_t nans = 0;
  std::size_t infinities = 0;
};

}  // namespace app
