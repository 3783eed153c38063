#pragma once

#include "data/array.hpp"

namespace app {

/// The numbers that a type can hold, give or take the rounding to it.
class ValueRange {
 public:
  explicit ValueRange(Scalar scalar, Bytes meaning = Bytes::numbers);

  /// Throws an InputError that names the element unless its value is in the range. NaN never is.
  void require(std::size_t index, double value) const {
    if (!(value > least_ - rounding_ && value < most_ + rounding_)) refuse(index, value);
  }
  /// The same for each element, from the first.
  void require(const Array& array) const;

 private:
  [[noreturn]] void refuse(std::size_t index, double value) const;

  Scalar scalar_;
  double least_ = 0;
  double most_ = 0;
  double rounding_ = 0.5;
};

}  // namespace app
