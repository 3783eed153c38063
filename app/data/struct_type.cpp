#include "data/struct_type.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <format>
#include <mutex>
#include <set>

namespace app {

std::size_t StructField::values() const { return std::size_t{channels} * std::max(length, 1U); }

ArrayShape StructField::shape() const {
  ArrayShape axes;
  if (length != 0) axes.push_back(length);
  if (channels != 1) axes.push_back(channels);
  return axes;
}

std::size_t StructField::alignment() const { return size_of(scalar) * std::bit_ceil(channels); }

const StructType& lay_out_struct(std::string name, std::vector<StructField> fields) {
  const auto aligned = [](std::size_t offset, std::size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  };
  std::size_t end = 0;
  std::size_t alignment = 1;
  for (StructField& field : fields) {
    field.offset = aligned(end, field.alignment());
    end = field.offset + field.values() * size_of(field.scalar);
    alignment = std::max(alignment, field.alignment());
  }
  static std::mutex mutex;
  static std::set<StructType> known;
  const std::scoped_lock lock(mutex);
  return *known.insert({std::move(name), std::move(fields), aligned(end, alignment)}).first;
}

Array field_of(const Array& structs, const StructField& field) {
  ArrayShape shape = structs.shape;
  const std::size_t stride = shape.back() * sizeof(std::uint32_t);
  shape.pop_back();
  for (const std::size_t axis : field.shape()) shape.push_back(axis);
  Array values(field.scalar, shape);
  const std::size_t size = field.values() * size_of(field.scalar);
  for (std::size_t i = 0; i < values.bytes.size() / size; ++i)
    std::memcpy(&values.bytes[i * size], &structs.bytes[i * stride + field.offset], size);
  return values;
}

std::string numpy_description(const StructType& type) {
  std::string text = "[";
  std::size_t end = 0;
  const auto pad_to = [&](std::size_t offset) {
    if (offset != end) text += std::format("('', '|V{}'), ", offset - end);
  };
  for (const StructField& field : type.fields) {
    pad_to(field.offset);
    const char kind = is_float(field.scalar) ? 'f' : field.scalar == Scalar::i32 ? 'i' : 'u';
    text += std::format("('{}', '<{}{}'{}), ", field.name, kind, size_of(field.scalar),
                        field.shape().empty() ? "" : ", " + to_string(field.shape()));
    end = field.offset + field.values() * size_of(field.scalar);
  }
  pad_to(type.size);
  return text + ']';
}

}  // namespace app
