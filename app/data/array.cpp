#include "data/array.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "support/text.hpp"

namespace app {
namespace {

/// Calls `visitor` with a zero of the C++ type that holds `scalar`.
template <class Visitor>
auto with_type(Scalar scalar, Visitor visitor) {
  switch (scalar) {
    case Scalar::u8: return visitor(std::uint8_t{});
    case Scalar::f16: return visitor(_Float16{});
    case Scalar::i32: return visitor(std::int32_t{});
    case Scalar::u32: return visitor(std::uint32_t{});
    case Scalar::f32: break;
  }
  return visitor(float{});
}

template <class T>
T narrow(double value) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(std::fmin(std::fmax(std::round(value), Limits::min()), Limits::max()));
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace

std::size_t size_of(Scalar scalar) {
  return with_type(scalar, [](auto zero) { return sizeof zero; });
}

std::size_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

std::string to_string(const Shape& shape) {
  return std::format("({}{})", join(shape, ", "), shape.size() == 1 ? "," : "");
}

Array::Array(Scalar type, Shape dimensions)
    : scalar(type), shape(std::move(dimensions)), bytes(element_count(shape) * size_of(type)) {}

double Array::at(std::size_t index) const {
  return with_type(scalar, [&]<class T>(T) { return static_cast<double>(as<T>()[index]); });
}

void Array::set(std::size_t index, double value) {
  with_type(scalar, [&]<class T>(T) { as<T>()[index] = narrow<T>(value); });
}

Array convert(Array array, Scalar scalar, Bytes meaning) {
  if (array.scalar == scalar) return array;
  double scale = 1;
  if (meaning == Bytes::colours && array.scalar == Scalar::u8) scale = 1.0 / 255;
  if (meaning == Bytes::colours && scalar == Scalar::u8) scale = 255;
  Array result(scalar, array.shape);
  with_type(array.scalar, [&]<class From>(From) {
    with_type(scalar, [&]<class To>(To) {
      std::ranges::transform(array.as<From>(), result.as<To>().begin(), [scale](From value) {
        return narrow<To>(static_cast<double>(value) * scale);
      });
    });
  });
  return result;
}

}  // namespace app
