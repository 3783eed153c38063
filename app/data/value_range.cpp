#include "data/value_range.hpp"

#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <format>

#include "support/errors.hpp"

namespace app {

ValueRange::ValueRange(Scalar scalar, Bytes meaning) : scalar_(scalar) {
  const auto set = [&](double least, double most, double step) {
    least_ = least;
    most_ = most;
    rounding_ = step / 2;
  };
  const double level = meaning == Bytes::colours ? 1.0 / 255 : 1;
  switch (scalar) {
    case Scalar::u8: set(0, 255 * level, level); break;
    case Scalar::f16: set(-65504, 65504, 32); break;
    case Scalar::f32: set(-FLT_MAX, FLT_MAX, 0x1p104); break;
    case Scalar::f64: set(-DBL_MAX, DBL_MAX, DBL_MAX); break;
    case Scalar::i32: set(INT32_MIN, INT32_MAX, 1); break;
    case Scalar::u32: set(0, UINT32_MAX, 1); break;
  }
}

void ValueRange::require(const Array& array) const {
  // Every type holds bytes.
  if (array.scalar == Scalar::u8 || (array.scalar == scalar_ && !is_float(scalar_))) return;
  // A quick search on all cores spares most arrays the slow one.
  const auto limit = static_cast<float>(std::min<double>(most_, FLT_MAX));
  const std::size_t first =
      is_float(scalar_) ? first_beyond(array, limit).value_or(array.size()) : 0;
  for (std::size_t i = first; i < array.size(); ++i) require(i, array.at(i));
}

void ValueRange::refuse(std::size_t index, double value) const {
  throw InputError(
      std::format("element {} is {:.10g}; expected finite numbers from {:.10g} to {:.10g}{}", index,
                  value, least_, most_, most_ == 1 ? ", or levels saved as uint8 or uint16" : ""));
}

}  // namespace app
