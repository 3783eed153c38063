#include "scenes/view/arrange.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "data/polygons.hpp"
#include "data/records.hpp"
#include "data/value_range.hpp"
#include "scenes/view/precision.hpp"
#include "support/text.hpp"

namespace app::view {
namespace {

using enum ViewKind;
using Form = Dataset::Form;
using Columns = std::vector<std::size_t>;

/// A table with more columns is a matrix.
constexpr std::size_t most_plots = 12;

bool shows_geometry(std::optional<ViewKind> kind) {
  return !kind || kind == points || kind == mesh;
}

Columns columns_from(std::size_t first, std::size_t count) {
  Columns columns(count);
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

bool all_in_column(const Array& table, std::size_t column, auto test) {
  for (std::size_t i = column; i < table.size(); i += table.shape.back()) {
    if (!test(table.at(i))) return false;
  }
  return true;
}

/// Tells whether the last three of six or seven columns are RGB, as in the files of laser scanners.
bool ends_with_colors(const Array& table) {
  const std::size_t width = table.shape.back();
  const auto is_level = [](double value) {
    return value >= 0 && value <= 255 && value == std::floor(value);
  };
  return (width == 6 || width == 7) &&
         std::ranges::all_of(
             columns_from(width - 3, 3),
             [&](std::size_t column) { return all_in_column(table, column, is_level); }) &&
         !all_in_column(table, 0, is_level);
}

void make_geometry(Dataset& dataset, const Columns& positions, const Columns& colors,
                   const Columns& normals = {}) {
  dataset.form = Form::geometry;
  Array& table = dataset.values;
  table.shape = {table.size() / table.shape.back(), table.shape.back()};
  if (!colors.empty()) dataset.colors = select_columns(table, colors);
  if (!normals.empty()) dataset.normals = select_columns(table, normals);
  if (colors.size() == 1) {
    const bool named = !dataset.columns.empty() && !dataset.columns[colors[0]].empty();
    dataset.color_name =
        named ? dataset.columns[colors[0]] : std::format("column {}", colors[0] + 1);
  }
  if (positions != columns_from(0, table.shape.back())) table = select_columns(table, positions);
}

/// The first columns are the position. Six or more columns may hold RGB, and else the fourth is a
/// value.
void make_points(Dataset& dataset) {
  const std::size_t width = dataset.values.shape.back();
  const auto is_fraction = [](double value) { return value >= 0 && value <= 1; };
  const bool has_rgb =
      ends_with_colors(dataset.values) ||
      (width == 6 && std::ranges::all_of(columns_from(3, 3), [&](std::size_t column) {
         return all_in_column(dataset.values, column, is_fraction);
       }));
  make_geometry(dataset, columns_from(0, std::min<std::size_t>(width, 3)),
                has_rgb ? columns_from(width - 3, 3) : columns_from(3, width > 3 ? 1 : 0));
}

/// Makes a surface over a grid of positions of shape (H, W, 3), or of heights of shape (H, W).
void make_surface(Dataset& dataset) {
  const std::size_t rows = dataset.values.shape[0];
  const std::size_t columns = dataset.values.shape[1];
  if (dataset.values.shape.size() == 2) {
    const auto [low, high] = finite_range(dataset.values).value_or(Range{});
    const double height =
        high > low ? 0.25 * static_cast<double>(std::max(rows, columns)) / (high - low) : 0;
    dataset.colors = std::exchange(dataset.values, Array(Scalar::f32, {rows, columns, 3}));
    dataset.colors.shape = {rows * columns, 1};
    dataset.color_name = "height";
    for (std::size_t row = 0, i = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column, ++i) {
        dataset.values.set(3 * i, static_cast<double>(column));
        dataset.values.set(3 * i + 1, (dataset.colors.at(i) - low) * height);
        dataset.values.set(3 * i + 2, static_cast<double>(row));
      }
    }
  }
  make_geometry(dataset, columns_from(0, 3), {});
  dataset.indices = Array(Scalar::u32, {2 * (rows - 1) * (columns - 1), 3});
  auto next = dataset.indices.as<std::uint32_t>().begin();
  for (std::size_t corner = 0; corner < (rows - 1) * columns; ++corner) {
    if (corner % columns == columns - 1) continue;
    for (const std::size_t offset : {0UL, columns, 1UL, 1UL, columns, columns + 1})
      *next++ = static_cast<std::uint32_t>(corner + offset);
  }
}

bool first_column_grows(const Array& table) {
  double previous = -HUGE_VAL;
  return table.shape.back() > 1 && table.shape.front() > 2 &&
         all_in_column(table, 0,
                       [&](double value) { return value > std::exchange(previous, value); });
}

/// Gives each column a plot. A first column that only grows, such as time, gets none.
void add_plots(const Entry& table, bool first_is_axis, std::vector<Entry>& entries) {
  const Dataset& dataset = table.dataset;
  const Array& values = dataset.values;
  const std::size_t width = values.shape.back();
  const auto name_of = [&](std::size_t column) {
    const bool named = !dataset.columns.empty() && !dataset.columns[column].empty();
    return named ? dataset.columns[column] : width == 1 ? "" : std::format("column {}", column + 1);
  };
  const double first = values.at(0);
  const double last = values.at(values.size() - width);
  const double step = (last - first) / static_cast<double>(values.shape.front() - 1);
  double row = 0;
  const bool is_even = all_in_column(
      values, 0, [&](double value) { return std::abs(value - first - step * row++) < step / 2; });
  for (std::size_t column = first_is_axis ? 1 : 0; column < width; ++column) {
    Entry& entry = entries.emplace_back(table.file, Dataset{.type = dataset.type}, plot);
    entry.dataset.name =
        dataset.name.empty() ? name_of(column) : dataset.name + '.' + name_of(column);
    entry.dataset.values = select_columns(values, {&column, 1});
    entry.dataset.values.shape.pop_back();
    if (!first_is_axis) continue;
    entry.remark = is_even ? " against " + name_of(0)
                           : std::format(" by row, {} {:.10g} to {:.10g}", name_of(0), first, last);
    if (is_even) entry.x_range = {first, last};
  }
}

/// Tells whether two columns are a curve whose axes have such different scales that, drawn as
/// points, it would be a straight line.
bool is_flat_curve(const Array& table) {
  if (table.shape.size() != 2 || table.shape[1] != 2 || !first_column_grows(table)) return false;
  const auto [low, high] =
      finite_range(select_columns(table, columns_from(1, 1))).value_or(Range{});
  const double aspect = (high - low) / (table.at(table.size() - 2) - table.at(0));
  return aspect < 0.1 || aspect > 10;
}

void add_table(Entry table, std::vector<Entry>& entries) {
  Dataset& dataset = table.dataset;
  const std::size_t rows = dataset.values.shape.front();
  const std::size_t width = dataset.values.shape.back();
  const bool has_header = !dataset.columns.empty();
  if (!table.kind && is_flat_curve(dataset.values)) table.kind = plot;
  if (const NamedColumns named(dataset.columns);
      !named.positions.empty() && shows_geometry(table.kind)) {
    // A count of the rows says nothing about the points.
    const auto measured = std::ranges::find_if(named.others, [&](std::size_t column) {
      const std::string name = simplified_name(dataset.columns[column]);
      return name != "id" && name != "index";
    });
    const bool by_value = named.colors.empty() && measured != named.others.end();
    make_geometry(dataset, named.positions, by_value ? Columns{*measured} : named.colors,
                  named.normals);
    return entries.push_back(std::move(table));
  }
  dataset.form = Form::array;
  if (dataset.values.shape.size() != 2 || rows == 0) return entries.push_back(std::move(table));
  if (rows == 1 && !has_header && !table.kind) dataset.values.shape = {width};
  if (!table.kind && rows > 8 * width && !has_header && ends_with_colors(dataset.values))
    table.kind = points;

  const bool first_is_axis = first_column_grows(dataset.values);
  const bool is_series =
      width == 1 || (has_header ? first_is_axis || width > 3 : width > 3 && rows > 8 * width);
  if (width <= most_plots && rows > 1 && (table.kind ? table.kind == plot : is_series))
    return add_plots(table, first_is_axis, entries);
  if (has_header && !table.kind && width <= 3) table.remark = " of " + join(dataset.columns, ", ");
  entries.push_back(std::move(table));
}

/// Tells whether the array's own name, or else its file's, has one of the words.
bool is_named(const Entry& entry, std::initializer_list<std::string_view> words) {
  const std::string name =
      simplified_name(entry.dataset.name.empty() ? entry.file.stem().string() : entry.dataset.name);
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == 1 ? name == word : name.starts_with(word) || name.ends_with(word);
  });
}

bool names_faces(const Entry& entry) {
  return is_named(entry, {"faces", "triangles", "tris", "quads", "indices", "f"});
}
bool names_edges(const Entry& entry) { return is_named(entry, {"edges"}); }
bool names_colors(const Entry& entry) {
  return is_named(entry, {"colors", "colours", "color", "rgb"});
}
bool names_normals(const Entry& entry) { return is_named(entry, {"normals", "normal"}); }

/// Returns the member of the geometry that the entry belongs in, or null.
Array Dataset::* place_in(const Entry& positions, const Entry& entry) {
  const ArrayShape& shape = entry.dataset.values.shape;
  if (entry.dataset.form != Form::array || shape.empty() || shape.size() > 2 || shape[0] == 0)
    return nullptr;
  const std::size_t width = shape.size() == 1 ? 1 : shape[1];
  const bool per_vertex = shape[0] == positions.dataset.values.shape[0];
  if (names_faces(entry) && (width == 3 || width == 4)) return &Dataset::indices;
  if (names_edges(entry) && width == 2) return &Dataset::indices;
  if (names_colors(entry) && per_vertex && (width == 1 || width == 3 || width == 4))
    return &Dataset::colors;
  return names_normals(entry) && per_vertex && width == 3 ? &Dataset::normals : nullptr;
}

void attach(Dataset& geometry, Array Dataset::* place, Array array) {
  geometry.form = Form::geometry;
  array.shape.resize(2, 1);
  if (place == &Dataset::indices) {
    ValueRange(Scalar::i32).require(array);
    array = convert(std::move(array), Scalar::i32, Bytes::numbers);
    require_valid_indices(array, geometry.values.shape[0]);
    if (array.shape[1] > 2) array = triangulate({std::move(array)}, geometry.values);
  } else if (array.shape[1] == 4) {
    array = select_columns(array, columns_from(0, 3));
  }
  geometry.*place = std::move(array);
}

void join_parts_of_geometry(std::vector<Entry>& entries) {
  const auto holds_positions = [](const Entry& entry) {
    const ArrayShape& shape = entry.dataset.values.shape;
    return shows_geometry(entry.kind) && shape.size() == 2 && (shape[1] == 2 || shape[1] == 3) &&
           place_in(entry, entry) == nullptr;
  };
  // With several sets of positions, it would be a guess which one another array belongs to.
  const auto only_positions = [&](const std::filesystem::path* file) {
    const auto fits = [&](const Entry& each) {
      return holds_positions(each) && (file == nullptr || each.file == *file);
    };
    return std::ranges::count_if(entries, fits) == 1 ? &*std::ranges::find_if(entries, fits)
                                                     : nullptr;
  };
  std::vector<bool> joined;
  for (Entry& entry : entries) try {
      Entry* positions = only_positions(entry.dataset.name.empty() ? nullptr : &entry.file);
      Array Dataset::* const place = positions != nullptr ? place_in(*positions, entry) : nullptr;
      joined.push_back(place != nullptr && (positions->dataset.*place).bytes.empty());
      if (joined.back()) attach(positions->dataset, place, std::exchange(entry.dataset.values, {}));
    } catch (const InputError& error) {
      throw InputError(std::format("cannot show '{}': {}", entry.label(), error.what()));
    }
  std::vector<Entry> rest;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!joined[i]) rest.push_back(std::move(entries[i]));
  }
  entries = std::move(rest);
}

/// Brings an array that is to be points or a mesh into the form that draws take.
void shape_geometry(Entry& entry) {
  Dataset& dataset = entry.dataset;
  const ArrayShape shape = dataset.values.shape;
  if (dataset.form != Form::array || (entry.kind != points && entry.kind != mesh) ||
      element_count(shape) == 0)
    return;
  const bool is_grid = shape.size() == 3 ? shape[2] == 3 : shape.size() == 2 && shape[1] > 3;
  if (entry.kind == mesh && is_grid && shape[0] > 1 && shape[1] > 1 && shape[1] != 3)
    return make_surface(dataset);
  const Reading reading = read_shape(shape, entry.kind);
  if (reading.planar)
    dataset.values = reverse_axes(dataset.values, {reading.shape[0], reading.channels});
  dataset.values.shape = {reading.shape[0], reading.channels};
  make_points(dataset);
}

}  // namespace

std::string Entry::label() const {
  return file.filename().string() + (dataset.name.empty() ? "" : ':' + dataset.name);
}

bool may_join_another_file(const std::filesystem::path& file) {
  const Entry entry{file};
  return names_faces(entry) || names_edges(entry) || names_colors(entry) || names_normals(entry);
}

std::vector<Entry> arrange(std::vector<Entry> entries) {
  std::vector<Entry> arranged;
  for (Entry& entry : entries) {
    Dataset& dataset = entry.dataset;
    if (dataset.is_complex) {
      dataset.values = magnitudes(dataset.values);
      dataset.type += " magnitudes";
    }
    if (dataset.form == Form::table) {
      add_table(std::move(entry), arranged);
    } else {
      arranged.push_back(std::move(entry));
    }
  }
  join_parts_of_geometry(arranged);
  for (Entry& entry : arranged) try {
      shape_geometry(entry);
    } catch (const InputError& error) {
      throw InputError(std::format("cannot show '{}': {}", entry.label(), error.what()));
    }
  return arranged;
}

}  // namespace app::view
