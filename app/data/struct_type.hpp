#pragma once

#include "data/array.hpp"

namespace app {

struct StructField {
  std::string name;
  Scalar scalar = Scalar::f32;
  unsigned channels = 1;
  /// The number of elements if the field is an array, and otherwise 0.
  unsigned length = 0;
  std::size_t offset = 0;

  auto operator<=>(const StructField&) const = default;
  /// Returns the number of scalars, which follow one another without padding.
  [[nodiscard]] std::size_t values() const;
  /// Returns the array's length and the channels, leaving out those that the field does not have.
  [[nodiscard]] ArrayShape shape() const;
  [[nodiscard]] std::size_t alignment() const;
};

/// A struct with GLSL's std430 layout.
struct StructType {
  std::string name;
  std::vector<StructField> fields;
  std::size_t size = 0;

  auto operator<=>(const StructType&) const = default;
};

/// Computes the fields' offsets. Equal structs share one object that lasts as long as the program,
/// so they can be compared by address.
const StructType& lay_out_struct(std::string name, std::vector<StructField> fields);

/// Returns one field of an array of structs, whose last axis counts each struct's 32-bit words.
Array field_of(const Array& structs, const StructField& field);

/// Returns the struct as the `descr` of a NumPy structured array, with its padding.
std::string numpy_description(const StructType& type);

}  // namespace app
