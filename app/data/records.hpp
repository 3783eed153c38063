#pragma once

// Binary files hold numbers as records of a fixed size, which this turns into arrays.

#include <string_view>

#include "data/input_file.hpp"

namespace app {

/// A type in which a file can store numbers.
struct NumberType {
  /// NumPy's code and name, such as "f4" and "float32".
  std::string_view code;
  std::string_view name;
  std::size_t size;
  /// The smallest type of an Array that holds these numbers.
  Scalar holder;
  /// Reads `count` numbers that lie `stride` bytes apart.
  void (*decode)(const std::byte* from, std::size_t stride, bool big_endian, double* to,
                 std::size_t count);

  /// Tells whether `holder` has the same bits.
  [[nodiscard]] bool is_native() const;
};

/// Takes a code or a name. Returns null if there is no such type.
const NumberType* find_number_type(std::string_view word);
const NumberType& number_type(Scalar scalar);

/// One number in every record.
struct Column {
  const NumberType* type = nullptr;
  std::size_t offset = 0;
  bool big_endian = false;
};

/// The columns that become one array.
struct ColumnGroup {
  std::vector<Column> columns;
  Scalar scalar = Scalar::f32;
  double divisor = 1;
};

/// Returns the smallest type of an Array that holds all of the columns.
Scalar common_holder(std::span<const Column> columns);

struct ByteSource {
  std::size_t size = 0;
  std::function<void(std::size_t offset, std::span<std::byte> bytes)> read;
  /// Each read must begin where the previous one ended. Otherwise many threads may read at once.
  bool in_order = false;
};

inline ByteSource source_of(const InputFile& file) {
  return {file.size(), [&](std::size_t offset, std::span<std::byte> to) { file.read(offset, to); }};
}

struct Records {
  std::size_t start = 0;
  std::size_t count = 0;
  /// The bytes from one record to the next.
  std::size_t stride = 0;
};

/// Returns an array of shape (records, columns) for each group. Throws an InputError for a value
/// that its array cannot hold. Floats keep NaN and infinity.
std::vector<Array> read_columns(const ByteSource& source, Records records,
                                std::span<const ColumnGroup> groups);

/// Returns the chosen columns of an array whose last axis counts its columns.
Array select_columns(const Array& table, std::span<const std::size_t> columns);

/// Returns the items of an array in C order. They are given in Fortran order for `shape`, which has
/// two or more axes.
Array reverse_axes(const Array& array, const ArrayShape& shape);

}  // namespace app
