#include "data/ply.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "data/batches.hpp"
#include "data/number_text.hpp"
#include "data/ply_header.hpp"
#include "data/polygons.hpp"
#include "data/value_range.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using ply::Element;
using ply::Encoding;
using ply::Property;

bool is_list(const Property& property) { return property.length_type != nullptr; }

/// Reads the numbers after the header one by one.
class Cursor {
 public:
  Cursor(const InputFile& file, const ply::Header& header)
      : position(header.size), file_(file), encoding_(header.encoding) {}

  double next(const NumberType& type) {
    double value = 0;
    if (encoding_ != Encoding::text) {
      const std::string_view bytes = peek();
      if (bytes.size() < type.size) throw InputError("the file ends there");
      type.decode(reinterpret_cast<const std::byte*>(bytes.data()), 0,
                  encoding_ == Encoding::big_endian, &value, 1);
      position += type.size;
      return value;
    }
    if (!skip_space()) throw InputError("the file ends there");
    std::string_view word = peek().substr(0, longest_word);
    word = {word.begin(), std::ranges::find_if(word, is_space)};
    position += word.size();
    // Some programs write the decimal comma of their locale.
    const auto number = parse_number(word, word.find(',') == std::string::npos ? '.' : ',');
    if (!number) throw InputError(std::format("'{:.40}' is not a number", word));
    return *number;
  }

  /// Returns whether anything else follows.
  bool skip_space() {
    while (position < file_.size() && is_space(peek().front())) ++position;
    return position < file_.size();
  }

  std::size_t position;

 private:
  static constexpr std::size_t longest_word = 512;

  static bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

  /// Returns at least `longest_word` bytes, unless the file ends first.
  std::string_view peek() {
    if (position < start_ ||
        std::min(position + longest_word, file_.size()) > start_ + window_.size()) {
      start_ = position;
      window_.resize(std::min<std::size_t>(1 << 18, file_.size() - position));
      file_.read(position, std::as_writable_bytes(std::span(window_)));
    }
    return std::string_view(window_).substr(position - start_);
  }

  const InputFile& file_;
  Encoding encoding_;
  std::size_t start_ = 0;
  std::string window_;
};

/// The numbers of each property of one element.
using Row = std::vector<std::vector<double>>;

class PlyReader {
 public:
  explicit PlyReader(const InputFile& file)
      : file_(file), header_(ply::read_header(file)), cursor_(file, header_) {}

  Dataset read() {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &Element::name);
    if (vertices == header_.elements.end() || vertices->count == 0)
      throw InputError("it has no vertices");
    for (const Element& element : header_.elements) {
      if (element.count == 0 || element.properties.empty()) continue;
      if (&element == &*vertices) {
        read_vertices(element);
      } else if (element.name == "face" || element.name == "tristrips") {
        read_faces(element);
      } else if (element.name == "edge") {
        read_edges(element);
      } else {
        for_each_row(element, [](const Row&) {});
      }
    }
    if (dataset_.values.bytes.empty()) throw InputError("its vertices have no x and y");
    if (cursor_.skip_space()) {
      throw InputError(
          std::format("it is damaged: {} bytes follow the elements that its header declares",
                      file_.size() - cursor_.position));
    }
    if (!faces_.corners.bytes.empty()) {
      dataset_.indices = triangulate(std::move(faces_), dataset_.values);
    } else {
      require_valid_indices(dataset_.indices, vertices->count);
    }
    return std::move(dataset_);
  }

 private:
  void read_row(const Element& element, std::size_t index, Row& row) try {
    row.resize(element.properties.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Property& property = element.properties[i];
      const double length = is_list(property) ? cursor_.next(*property.length_type) : 1;
      if (!(length >= 0 && length <= static_cast<double>(file_.size())) ||
          length != std::floor(length))
        throw InputError(std::format("a list has the length {}", length));
      row[i].clear();
      while (static_cast<double>(row[i].size()) < length)
        row[i].push_back(cursor_.next(*property.type));
    }
  } catch (const InputError& error) {
    throw InputError(std::format("it is truncated or damaged at {} {} of {}: {}", element.name,
                                 index + 1, element.count, error.what()));
  }

  void for_each_row(const Element& element, const std::function<void(const Row&)>& use) {
    Row row;
    for (std::size_t index = 0; index < element.count; ++index) {
      read_row(element, index, row);
      use(row);
    }
  }

  /// Returns the first column of each property, then one at the record's end, provided that every
  /// list is as long as in `row`.
  [[nodiscard]] std::vector<Column> columns_of(const Element& element, const Row& row = {}) const {
    std::vector<Column> columns;
    std::size_t offset = 0;
    for (std::size_t i = 0; const Property& property : element.properties) {
      if (is_list(property)) offset += property.length_type->size;
      columns.push_back({property.type, offset, header_.encoding == Encoding::big_endian});
      offset += property.type->size * (row.empty() ? 1 : row[i++].size());
    }
    columns.push_back({.offset = offset});
    return columns;
  }

  /// Returns an array for each choice of properties, none of which is a list.
  std::vector<Array> read_properties(const Element& element,
                                     const std::vector<std::vector<std::size_t>>& choices) {
    const std::vector<Column> columns = columns_of(element);
    std::vector<ColumnGroup> groups;
    for (const std::vector<std::size_t>& choice : choices) {
      ColumnGroup& group = groups.emplace_back();
      for (const std::size_t property : choice) group.columns.push_back(columns[property]);
      group.scalar = common_holder(group.columns);
      // Text often has more digits than the type that its header names.
      if (header_.encoding == Encoding::text) group.scalar = Scalar::f64;
      file_.expect_array({element.count, choice.size()}, group.scalar);
    }
    if (header_.encoding != Encoding::text && std::ranges::none_of(element.properties, is_list)) {
      const Records records{cursor_.position, element.count, columns.back().offset};
      if (records.count > (file_.size() - records.start) / records.stride)
        throw InputError(std::format("it is truncated within its '{}' elements", element.name));
      cursor_.position += records.count * records.stride;
      // Where only one array is wanted, it may be read as it is stored.
      const bool one =
          std::all_of(choices.begin() + 1, choices.end(), [](auto& each) { return each.empty(); });
      std::vector<Array> arrays =
          read_columns(source_of(file_), records, std::span(groups).first(one ? 1 : groups.size()));
      arrays.resize(groups.size());
      return arrays;
    }
    std::vector<Array> arrays;
    arrays.reserve(groups.size());
    for (const ColumnGroup& group : groups)
      arrays.emplace_back(group.scalar, ArrayShape{element.count, group.columns.size()});
    std::size_t index = 0;
    for_each_row(element, [&](const Row& row) {
      for (std::size_t group = 0; group < choices.size(); ++group) {
        for (std::size_t i = index * choices[group].size();
             const std::size_t property : choices[group])
          arrays[group].set(i++, row[property].front());
      }
      ++index;
    });
    return arrays;
  }

  static std::vector<std::string> plain_names(const Element& element) {
    std::vector<std::string> names;
    names.reserve(element.properties.size());
    for (const Property& each : element.properties) names.push_back(is_list(each) ? "" : each.name);
    return names;
  }

  void read_vertices(const Element& element) {
    const std::vector<std::string> names = plain_names(element);
    NamedColumns named(names);
    if (named.positions.empty())
      throw InputError("its vertices have no x and y, only: " +
                       join(element.properties, ", ", &Property::name));
    const auto measured = std::ranges::find_if(named.others, [&](std::size_t property) {
      constexpr std::array<std::string_view, 8> not_measured{
          "", "s", "t", "u", "v", "texture_u", "texture_v", "alpha"};
      return std::ranges::count(not_measured, names[property]) == 0;
    });
    if (named.colors.empty() && measured != named.others.end()) {
      named.colors = {*measured};
      dataset_.color_name = names[*measured];
    }
    std::vector<Array> arrays =
        read_properties(element, {named.positions, named.colors, named.normals});
    dataset_.type = std::format("{} PLY", element.properties[named.positions.front()].type->name);
    dataset_.values = std::move(arrays[0]);
    dataset_.colors = std::move(arrays[1]);
    dataset_.normals = std::move(arrays[2]);
    if (named.colors.size() == 3 && element.properties[named.colors.front()].type->code == "u1")
      dataset_.colors = convert(std::move(dataset_.colors), Scalar::u8, Bytes::numbers);
  }

  void read_edges(const Element& element) {
    const std::vector<std::string> names = plain_names(element);
    std::vector<std::size_t> ends;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == "vertex1" || names[i] == "vertex2") ends.push_back(i);
    }
    if (ends.size() != 2) return for_each_row(element, [](const Row&) {});
    Array indices = std::move(read_properties(element, {ends}).front());
    ValueRange(Scalar::i32).require(indices);
    dataset_.indices = convert(std::move(indices), Scalar::i32, Bytes::numbers);
  }

  /// Reads binary faces on all cores, which is possible if every list is as long as the first
  /// face's. Returns false, having read nothing, if they are not.
  bool read_uniform_faces(const Element& element, std::size_t list) {
    Row first;
    const std::size_t start = cursor_.position;
    read_row(element, 0, first);
    cursor_.position = start;
    const std::vector<Column> columns = columns_of(element, first);
    const Records records{start, element.count, columns.back().offset};
    const NumberType& type = *columns[list].type;
    if (first[list].size() < 3 || type.size > 4 || type.code.starts_with('f') ||
        records.count > (file_.size() - start) / records.stride)
      return false;

    std::vector<ColumnGroup> groups{{.scalar = type.code == "u4" ? Scalar::u32 : Scalar::i32}};
    for (std::size_t corner = 0; corner < first[list].size(); ++corner)
      groups[0].columns.push_back(
          {&type, columns[list].offset + corner * type.size, columns[list].big_endian});
    std::vector<double> lengths;
    for (std::size_t i = 0; i < first.size(); ++i) {
      const NumberType* length_type = element.properties[i].length_type;
      if (length_type == nullptr) continue;
      groups.push_back(
          {{{length_type, columns[i].offset - length_type->size, columns[i].big_endian}},
           length_type->holder});
      lengths.push_back(static_cast<double>(first[i].size()));
    }
    file_.expect_array({records.count, first[list].size()}, Scalar::u32);
    std::vector<Array> arrays = read_columns(source_of(file_), records, groups);
    std::atomic<bool> uniform = true;
    in_batches(records.count, [&](std::size_t from, std::size_t count) {
      for (std::size_t i = 0; i < lengths.size(); ++i) {
        for (std::size_t face = from; face < from + count; ++face) {
          if (arrays[i + 1].at(face) != lengths[i]) return uniform.store(false);
        }
      }
    });
    if (!uniform) return false;
    faces_ = {std::move(arrays.front())};
    dataset_.triangle_colors = {};
    cursor_.position += records.count * records.stride;
    return true;
  }

  void read_faces(const Element& element) {
    const auto found = std::ranges::find_if(element.properties, [](const Property& each) {
      return is_list(each) && each.name.starts_with("vertex_ind");
    });
    if (found == element.properties.end())
      throw InputError("its faces have no list 'vertex_indices'");
    const std::vector<std::size_t> color_properties = NamedColumns(plain_names(element)).colors;
    const auto list = static_cast<std::size_t>(found - element.properties.begin());
    const bool strips = element.name == "tristrips";
    if (!strips && color_properties.empty() && header_.encoding != Encoding::text &&
        read_uniform_faces(element, list))
      return;

    std::vector<std::int32_t> corners;
    std::vector<float> colors;
    faces_ = {};
    const auto add = [&](std::span<const double> polygon, const Row& row) {
      if (polygon.size() < 3) return;
      for (std::size_t triangle = 2; triangle < polygon.size(); ++triangle) {
        for (const std::size_t property : color_properties)
          colors.push_back(static_cast<float>(row[property].front()));
      }
      for (const double index : polygon) {
        if (!(std::abs(index) <= INT32_MAX) || index != std::floor(index))
          throw InputError(std::format("a face has the index {}", index));
        corners.push_back(static_cast<std::int32_t>(index));
      }
      faces_.ends.push_back(corners.size());
    };
    for_each_row(element, [&](const Row& row) {
      const std::vector<double>& indices = row[list];
      if (!strips) return add(indices, row);
      // An index of -1 ends a strip, and every other triangle of a strip is reversed.
      for (std::size_t i = 0, length = 0; i < indices.size(); ++i) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length >= 3)
          add(std::array{indices[i - 1 - length % 2], indices[i - 2 + length % 2], indices[i]},
              row);
      }
    });
    dataset_.triangle_colors = Array(Scalar::f32, {colors.size() / 3, 3});
    std::ranges::copy(colors, dataset_.triangle_colors.as<float>().begin());
    faces_.corners = Array(Scalar::i32, {corners.size()});
    std::ranges::copy(corners, faces_.corners.as<std::int32_t>().begin());
  }

  const InputFile& file_;
  ply::Header header_;
  Cursor cursor_;
  Dataset dataset_{.form = Dataset::Form::geometry};
  Polygons faces_;
};

}  // namespace

Dataset read_ply(const InputFile& file) { return PlyReader(file).read(); }

}  // namespace app
