#include "scenes/loading_columns.hpp"

#include <cstring>

#include "data/records.hpp"
#include "data/struct_type.hpp"
#include "data/value_range.hpp"
#include "support/text.hpp"

namespace app {
namespace {

enum class Attribute { position, velocity, color, normal };

Attribute attribute_of(const Resource& resource) {
  const auto mentions = [&](std::string_view word) {
    return resource.name.find(word) != std::string::npos;
  };
  if (mentions("veloc")) return Attribute::velocity;
  if (mentions("color") || mentions("colour")) return Attribute::color;
  return mentions("normal") ? Attribute::normal : Attribute::position;
}

/// Bytes are colors from 0 to 1, unless the resource holds integers.
Array as_colors(const Resource& resource, Array colors) {
  const bool scaled = colors.scalar == Scalar::u8 && is_float(resource.format.scalar);
  return scaled ? convert(std::move(colors), Scalar::f32, Bytes::colours) : std::move(colors);
}

Array part_of_geometry(const Resource& resource, Dataset geometry) {
  const auto require = [](Array part, std::string_view what) {
    if (part.bytes.empty()) throw InputError(std::format("it has no {}", what));
    return part;
  };
  const Attribute attribute = attribute_of(resource);
  if (attribute == Attribute::velocity) throw InputError("it has no velocities that Tandem reads");
  if (attribute == Attribute::color)
    return as_colors(resource, require(std::move(geometry.colors), "colors"));
  if (attribute == Attribute::normal) return require(std::move(geometry.normals), "normals");
  if (is_float(resource.format.scalar)) return std::move(geometry.values);
  Array indices = require(std::move(geometry.indices), "faces, which an integer buffer would take");
  if (resource.format.channels == 1) indices.shape = {indices.size()};
  return indices;
}

/// A field takes the column of its own name, or those named as "position[0]" or "position_x".
Array structs_of(const StructType& type, const Dataset& table) {
  std::vector<std::string> names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), simplified_name);
  ArrayShape shape = table.values.shape;
  shape.back() = type.size / sizeof(std::uint32_t);
  Array structs(Scalar::u32, shape);
  for (const StructField& field : type.fields) {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < field.values(); ++i) {
      const std::string name = simplified_name(field.name);
      const auto found = std::ranges::find_if(names, [&](const std::string& each) {
        return field.values() == 1 && each == name
                   ? true
                   : each == name + std::to_string(i) || (i < 4 && each == name + "xyzw"[i]);
      });
      if (found == names.end()) {
        throw InputError(
            std::format("the field '{}' of {} needs {} {}, but the file has: {}", field.name,
                        type.name, field.values(), field.values() == 1 ? "column" : "columns",
                        names.empty() ? "no names for its columns" : join(table.columns, ", ")));
      }
      columns.push_back(static_cast<std::size_t>(found - names.begin()));
    }
    Array values = select_columns(table.values, columns);
    ValueRange(field.scalar).require(values);
    values = convert(std::move(values), field.scalar, Bytes::numbers);
    const std::size_t size = field.values() * size_of(field.scalar);
    for (std::size_t row = 0; row < values.bytes.size() / size; ++row)
      std::memcpy(&structs.bytes[row * type.size + field.offset], &values.bytes[row * size], size);
  }
  return structs;
}

/// Returns the columns that the names assign to a list of elements, or none if they do not.
std::vector<std::size_t> named_columns(const Resource& resource,
                                       const std::vector<std::string>& names) {
  const auto column_named = [&](std::string_view wanted) {
    return static_cast<std::size_t>(std::ranges::find(names, wanted, simplified_name) -
                                    names.begin());
  };
  const unsigned channels = resource.format.channels;
  if (const std::size_t own = column_named(simplified_name(resource.name)); channels == 1)
    return own < names.size() ? std::vector{own} : std::vector<std::size_t>{};
  const NamedColumns named(names);
  const Attribute attribute = attribute_of(resource);
  std::vector<std::size_t> columns = attribute == Attribute::velocity ? named.velocities
                                     : attribute == Attribute::color  ? named.colors
                                     : attribute == Attribute::normal ? named.normals
                                                                      : named.positions;
  if (columns.size() != 3 || channels != 4)
    return columns.size() + 1 < channels || columns.size() > channels ? std::vector<std::size_t>{}
                                                                      : columns;
  const auto fourth_names = attribute == Attribute::position
                                ? std::vector{"w", "mass", "m", "radius"}
                            : attribute == Attribute::color ? std::vector{"a", "alpha"}
                                                            : std::vector<const char*>{};
  for (const char* name : fourth_names) {
    if (columns.size() == 3 && column_named(name) < names.size())
      columns.push_back(column_named(name));
  }
  if (columns.size() == 3 && names.size() == 4) columns.push_back(named.others.front());
  return columns;
}

}  // namespace

Array columns_for(const Resource& resource, Dataset dataset) {
  if (dataset.form == Dataset::Form::geometry) {
    if (resource.format.structure != nullptr)
      throw InputError("a PLY file cannot fill a buffer of structs");
    return part_of_geometry(resource, std::move(dataset));
  }
  if (resource.format.structure != nullptr) return structs_of(*resource.format.structure, dataset);
  if (dataset.values.shape.size() != resource.shape.size() + 1) return std::move(dataset.values);
  const std::vector<std::size_t> columns = named_columns(resource, dataset.columns);
  if (!columns.empty()) return select_columns(dataset.values, columns);
  // A list of numbers may be saved as one row.
  if (resource.format.channels == 1 && dataset.values.shape.size() == 2 &&
      dataset.values.shape.front() == 1)
    dataset.values.shape = {dataset.values.size()};
  return std::move(dataset.values);
}

}  // namespace app
