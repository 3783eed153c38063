#include "data/records.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "data/batches.hpp"
#include "data/value_range.hpp"

namespace app {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
void decode(const std::byte* from, std::size_t stride, bool big_endian, double* to,
            std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    std::array<std::byte, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), from + i * stride, sizeof(T));
    if (big_endian) std::ranges::reverse(bytes);
    T value{};
    std::memcpy(&value, bytes.data(), sizeof(T));
    to[i] = static_cast<double>(value);
  }
}

template <class T>
constexpr NumberType type_of(std::string_view code, std::string_view name, Scalar holder) {
  return {code, name, sizeof(T), holder, decode<T>};
}

/// The first ones are in the order of Scalar.
constexpr std::array number_types{type_of<std::uint8_t>("u1", "uint8", Scalar::u8),
                                  type_of<_Float16>("f2", "float16", Scalar::f16),
                                  type_of<float>("f4", "float32", Scalar::f32),
                                  type_of<std::int32_t>("i4", "int32", Scalar::i32),
                                  type_of<std::uint32_t>("u4", "uint32", Scalar::u32),
                                  type_of<double>("f8", "float64", Scalar::f64),
                                  type_of<std::uint8_t>("b1", "bool", Scalar::u8),
                                  type_of<std::int8_t>("i1", "int8", Scalar::f16),
                                  type_of<std::int16_t>("i2", "int16", Scalar::f32),
                                  type_of<std::uint16_t>("u2", "uint16", Scalar::f32),
                                  type_of<std::int64_t>("i8", "int64", Scalar::f64),
                                  type_of<std::uint64_t>("u8", "uint64", Scalar::f64),
                                  type_of<long double>("f16", "longdouble", Scalar::f64)};

/// Copies `count` items of `size` bytes between two strided sequences.
void copy_strided(const std::byte* from, std::size_t from_stride, std::byte* to,
                  std::size_t to_stride, std::size_t size, std::size_t count) {
  const auto copy = [&](auto bytes) {
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(to + i * to_stride, from + i * from_stride, bytes);
  };
  // A size that the compiler knows becomes a single move.
  if (size == 1) return copy(std::integral_constant<std::size_t, 1>{});
  if (size == 4) return copy(std::integral_constant<std::size_t, 4>{});
  if (size == 8) return copy(std::integral_constant<std::size_t, 8>{});
  copy(size);
}

bool needs_no_conversion(const Column& column, const ColumnGroup& group) {
  return column.type->code == number_type(group.scalar).code && group.divisor == 1 &&
         (!column.big_endian || column.type->size == 1);
}

/// Tells whether the records already are the group's array.
bool is_whole_record(const ColumnGroup& group, std::size_t stride) {
  std::size_t offset = 0;
  for (const Column& column : group.columns) {
    if (!needs_no_conversion(column, group) || column.offset != offset) return false;
    offset += column.type->size;
  }
  return offset == stride;
}

/// Fills the rows from `first` on with the records in `raw`.
void decode_group(std::span<const std::byte> raw, std::size_t stride, const ColumnGroup& group,
                  std::size_t first, Array& array) {
  const std::size_t count = raw.size() / stride;
  const std::size_t size = size_of(group.scalar);
  const std::size_t width = group.columns.size();
  const ValueRange range(group.scalar);
  const bool holds_floats = is_float(group.scalar);
  std::vector<double> values;
  std::vector<std::byte> converted;
  for (std::size_t index = first * width; const Column& column : group.columns) {
    const std::byte* from = &raw[column.offset];
    std::size_t from_stride = stride;
    if (!needs_no_conversion(column, group)) {
      values.resize(count);
      converted.resize(count * size);
      column.type->decode(from, stride, column.big_endian, values.data(), count);
      for (std::size_t i = 0; i < count; ++i) {
        if (group.divisor != 1) values[i] /= group.divisor;
        if (!holds_floats || std::isfinite(values[i])) range.require(index + i * width, values[i]);
      }
      convert(std::as_bytes(std::span(values)), Scalar::f64, converted, group.scalar,
              Bytes::numbers);
      from = converted.data();
      from_stride = size;
    }
    copy_strided(from, from_stride, &array.bytes[index++ * size], width * size, size, count);
  }
}

}  // namespace

bool NumberType::is_native() const { return code == number_type(holder).code; }

const NumberType* find_number_type(std::string_view word) {
  const auto* found = std::ranges::find_if(
      number_types, [&](const NumberType& type) { return type.code == word || type.name == word; });
  return found == number_types.end() ? nullptr : found;
}

const NumberType& number_type(Scalar scalar) {
  return *std::ranges::find(number_types, scalar, &NumberType::holder);
}

Scalar common_holder(std::span<const Column> columns) {
  const auto fits_float = [](Scalar scalar) {
    return size_of(scalar) < 4 || scalar == Scalar::f32;
  };
  Scalar common = columns.empty() ? Scalar::f32 : columns.front().type->holder;
  for (const Column& column : columns) {
    const Scalar holder = column.type->holder;
    if (holder != common)
      common = fits_float(holder) && fits_float(common) ? Scalar::f32 : Scalar::f64;
  }
  return common;
}

std::vector<Array> read_columns(const ByteSource& source, Records records,
                                std::span<const ColumnGroup> groups) {
  std::vector<Array> arrays;
  for (const ColumnGroup& group : groups)
    arrays.emplace_back(group.scalar, ArrayShape{records.count, group.columns.size()});
  const std::size_t stride = records.stride;
  const bool as_stored = groups.size() == 1 && is_whole_record(groups.front(), stride);
  // A batch that is decoded stays in its core's cache.
  const std::size_t batch = std::max<std::size_t>((as_stored ? 1 << 21 : 1 << 16) / stride, 1);
  const auto read_batch = [&](std::size_t index) {
    const std::size_t first = index * batch;
    const std::size_t size = std::min(batch, records.count - first) * stride;
    const std::size_t offset = records.start + first * stride;
    if (as_stored) return source.read(offset, {&arrays.front().bytes[first * stride], size});
    ByteBuffer raw(size);
    source.read(offset, raw);
    for (std::size_t i = 0; i < groups.size(); ++i)
      decode_group(raw, stride, groups[i], first, arrays[i]);
  };
  const std::size_t batches = (records.count + batch - 1) / batch;
  if (!source.in_order) in_parallel(batches, read_batch);
  for (std::size_t index = 0; source.in_order && index < batches; ++index) read_batch(index);
  return arrays;
}

Array select_columns(const Array& table, std::span<const std::size_t> columns) {
  ArrayShape shape = table.shape;
  const std::size_t width = std::exchange(shape.back(), columns.size());
  Array chosen(table.scalar, shape);
  const std::size_t size = size_of(table.scalar);
  in_batches(columns.empty() ? 0 : table.size() / width, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      copy_strided(&table.bytes[(first * width + columns[i]) * size], width * size,
                   &chosen.bytes[(first * columns.size() + i) * size], columns.size() * size, size,
                   count);
    }
  });
  return chosen;
}

Array reverse_axes(const Array& array, const ArrayShape& shape) {
  // This transposes the first and the last axis in tiles, for each place along the other axes.
  constexpr std::size_t tile = 64;
  Array result(array.scalar, array.shape);
  const std::size_t count = element_count(shape);
  if (count == 0) return result;
  const std::size_t size = array.bytes.size() / count;
  const std::size_t rows = shape.front();
  const std::size_t columns = shape.back();
  const std::size_t middles = count / rows / columns;
  const std::size_t row_tiles = (rows + tile - 1) / tile;
  const std::size_t column_tiles = (columns + tile - 1) / tile;
  in_parallel(middles * row_tiles * column_tiles, [&](std::size_t index) {
    const std::size_t column = index % column_tiles * tile;
    const std::size_t first_row = index / column_tiles % row_tiles * tile;
    const std::size_t middle = index / column_tiles / row_tiles;
    std::size_t stored_middle = 0;
    for (std::size_t axis = shape.size() - 2, rest = middle; axis > 0; rest /= shape[axis--])
      stored_middle = stored_middle * shape[axis] + rest % shape[axis];
    for (std::size_t row = first_row; row < std::min(first_row + tile, rows); ++row) {
      copy_strided(&array.bytes[((column * middles + stored_middle) * rows + row) * size],
                   middles * rows * size,
                   &result.bytes[((row * middles + middle) * columns + column) * size], size, size,
                   std::min(tile, columns - column));
    }
  });
  return result;
}

}  // namespace app
