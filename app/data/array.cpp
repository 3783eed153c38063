#include "data/array.hpp"

#include <tandem/detail/shape.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <mutex>

#include "data/batches.hpp"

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
    case Scalar::f64: return visitor(double{});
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

template <class T, class Byte>
std::span<T> elements_of(std::span<Byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

// Baseline x86-64 converts half floats in software, some ten times slower.
#ifdef __x86_64__
#define WITH_HALF_INSTRUCTIONS __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define WITH_HALF_INSTRUCTIONS
#endif

WITH_HALF_INSTRUCTIONS void to_halves(const float* from, _Float16* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<_Float16>(from[i]);
}

WITH_HALF_INSTRUCTIONS void to_floats(const _Float16* from, float* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<float>(from[i]);
}

template <class From, class To>
void convert_run(std::span<const From> from, To* to, double scale) {
  if constexpr (std::is_same_v<From, float> && std::is_same_v<To, _Float16>) {
    to_halves(from.data(), to, from.size());
  } else if constexpr (std::is_same_v<From, _Float16> && std::is_same_v<To, float>) {
    to_floats(from.data(), to, from.size());
  } else {
    std::ranges::transform(
        from, to, [scale](From value) { return narrow<To>(static_cast<double>(value) * scale); });
  }
}

template <class T>
std::size_t count_within(std::span<const T> values, float limit) {
  const auto within = [limit](T value) { return std::abs(static_cast<double>(value)) <= limit; };
  return static_cast<std::size_t>(std::ranges::find_if_not(values, within) - values.begin());
}

/// Without their sign, half floats are ordered like their bits, with NaN last.
std::size_t count_within(std::span<const _Float16> values, float limit) {
  const auto nearest = static_cast<_Float16>(limit);
  const int most = std::bit_cast<std::uint16_t>(nearest) - (nearest > limit ? 1 : 0);
  const auto within = [most](_Float16 value) {
    return (std::bit_cast<std::uint16_t>(value) & 0x7fff) <= most;
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(values, within) - values.begin());
}

}  // namespace

std::size_t size_of(Scalar scalar) {
  return with_type(scalar, [](auto zero) { return sizeof zero; });
}

std::size_t element_count(const ArrayShape& shape) { return tandem::detail::element_count(shape); }

std::string to_string(const ArrayShape& shape) { return tandem::detail::to_string(shape); }

Array::Array(Scalar type, ArrayShape dimensions)
    : scalar(type), shape(std::move(dimensions)), bytes(element_count(shape) * size_of(type)) {}

double Array::at(std::size_t index) const {
  return with_type(scalar, [&]<class T>(T) { return static_cast<double>(as<T>()[index]); });
}

void Array::set(std::size_t index, double value) {
  with_type(scalar, [&]<class T>(T) { as<T>()[index] = narrow<T>(value); });
}

void convert(std::span<const std::byte> from, Scalar from_scalar, std::span<std::byte> to,
             Scalar to_scalar, Bytes meaning) {
  double scale = 1;
  if (meaning == Bytes::colours && from_scalar == Scalar::u8) scale /= 255;
  if (meaning == Bytes::colours && to_scalar == Scalar::u8) scale *= 255;
  with_type(from_scalar, [&]<class From>(From) {
    with_type(to_scalar, [&]<class To>(To) {
      const std::span elements = elements_of<const From>(from);
      in_batches(elements.size(), [&](std::size_t first, std::size_t count) {
        convert_run(elements.subspan(first, count), &elements_of<To>(to)[first], scale);
      });
    });
  });
}

Array convert(const Array& array, Scalar scalar, Bytes meaning) {
  if (array.scalar == scalar) return array;
  Array result(scalar, array.shape);
  convert(array.bytes, array.scalar, result.bytes, scalar, meaning);
  return result;
}

Array convert(Array&& array, Scalar scalar, Bytes meaning) {
  if (array.scalar == scalar) return std::move(array);
  const std::size_t from = size_of(array.scalar);
  const std::size_t to = size_of(scalar);
  if (to >= from || array.bytes.empty()) return convert(array, scalar, meaning);

  // Elements shrink to half or less, so those that are done leave room for as many again.
  const std::span<std::byte> bytes = array.bytes;
  const std::size_t total = array.size();
  const std::vector first(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(from));
  convert(first, array.scalar, bytes, scalar, meaning);
  for (std::size_t done = 1; done < total; done *= 2) {
    convert(bytes.subspan(done * from, std::min(done, total - done) * from), array.scalar,
            bytes.subspan(done * to), scalar, meaning);
  }
  array.bytes.shrink(total * to);
  array.scalar = scalar;
  return std::move(array);
}

std::optional<std::size_t> first_beyond(const Array& array, float limit) {
  std::optional<std::size_t> found;
  std::mutex mutex;
  in_batches(array.size(), [&](std::size_t first, std::size_t count) {
    const std::size_t within = with_type(array.scalar, [&]<class T>(T) {
      return count_within(array.as<T>().subspan(first, count), limit);
    });
    if (within == count) return;
    const std::scoped_lock lock(mutex);
    found = std::min(found.value_or(first + within), first + within);
  });
  return found;
}

}  // namespace app
