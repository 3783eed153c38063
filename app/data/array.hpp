#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/byte_buffer.hpp"

namespace app {

enum class Scalar { u8, f16, f32, i32, u32, f64 };

std::size_t size_of(Scalar scalar);

constexpr bool is_float(Scalar scalar) {
  return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64;
}

using ArrayShape = std::vector<std::size_t>;

std::size_t element_count(const ArrayShape& shape);

/// Returns the shape as NumPy prints it: "(3, 4)".
std::string to_string(const ArrayShape& shape);

/// A host array in C order.
struct Array {
  Array() = default;
  /// All zeros.
  Array(Scalar type, ArrayShape dimensions);

  [[nodiscard]] std::size_t size() const { return bytes.size() / size_of(scalar); }

  /// Returns the element at a flat index, whatever its type.
  [[nodiscard]] double at(std::size_t index) const;
  void set(std::size_t index, double value);

  template <class T>
  [[nodiscard]] std::span<T> as() {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  bool operator==(const Array&) const = default;

  Scalar scalar = Scalar::f32;
  ArrayShape shape;
  ByteBuffer bytes;
};

/// Takes an array's bytes in order, some whole elements at a time.
using Sink = std::function<void(std::span<const std::byte>)>;

/// Arrays by resource name.
using State = std::map<std::string, Array, std::less<>>;

/// What 8-bit values stand for: numbers from 0 to 255, or colours from 0 to 1.
enum class Bytes { numbers, colours };

Array convert(const Array& array, Scalar scalar, Bytes meaning);
/// Uses the array's own memory unless its elements grow.
Array convert(Array&& array, Scalar scalar, Bytes meaning);

/// The same for a run of elements. `to` must have room for them, and must not overlap `from`.
void convert(std::span<const std::byte> from, Scalar from_scalar, std::span<std::byte> to,
             Scalar to_scalar, Bytes meaning);

/// Returns the flat index of the first element that is not a number from -`limit` to `limit`.
std::optional<std::size_t> first_beyond(const Array& array, float limit);

}  // namespace app
