#pragma once

#include "data/input_file.hpp"

namespace app {

/// One thing that a file holds. An archive or a layered picture holds several.
struct Dataset {
  enum class Form {
    array,
    picture,  ///< `values` is height × width × RGBA.
    table,    ///< The last axis of `values` counts the columns.
    geometry  ///< `values` holds two or three coordinates for each vertex.
  };

  Form form = Form::array;
  /// The name within the file, if it has one.
  std::string name;
  /// How the file stores the numbers, such as "float64" or "PNG". Text has no type.
  std::string type;
  Array values;
  /// The last axis of `values` holds the real and imaginary parts.
  bool is_complex = false;
  /// The picture holds linear light rather than sRGB.
  bool is_linear = false;
  /// The names of a table's columns, if the file gives them.
  std::vector<std::string> columns;

  /// These belong to geometry, and may be empty. `colors` has RGB or one value for each vertex, and
  /// `indices` three vertices for each triangle or two for each line.
  Array colors;
  Array normals;
  Array indices;
  Array triangle_colors;
  /// Names the value in `colors`, if that is not RGB.
  std::string color_name;

  /// Whatever was left out or assumed, as sentences for the user.
  std::vector<std::string> notes;
};

/// What uint16 values stand for: themselves, or levels of color from 0 to 1.
enum class Uint16 { numbers, colors };

struct ReadOptions {
  /// This sees the header of a plain array or a picture.
  ShapeCheck check_shape;
  /// What a plain array becomes if it is of float64 or of a type that an Array cannot hold. Unset,
  /// that is the smallest type that keeps its values.
  std::optional<Scalar> otherwise;
  Uint16 uint16 = Uint16::numbers;
  /// Sees the name of each part of an archive or a layered picture, and returns those to read.
  std::function<std::vector<std::string>(std::vector<std::string>)> choose;
};

/// A file as the user names it: "FILE", or "FILE:PART" for one array of an archive.
struct DataPath {
  explicit DataPath(const std::filesystem::path& typed);

  std::filesystem::path file;
  std::optional<std::string> part;
};

/// Reads a file of any supported format, and returns at least one dataset. With `part`, only that
/// one is read. Throws an InputError that names the file.
std::vector<Dataset> read_datasets(const InputFile& file, ReadOptions options = {},
                                   const std::optional<std::string>& part = {});

/// The columns of a table, or the properties of a vertex, whose names show what they mean.
struct NamedColumns {
  explicit NamedColumns(const std::vector<std::string>& names);

  /// Each of these is empty or complete. Only positions and velocities may have two columns.
  std::vector<std::size_t> positions;
  std::vector<std::size_t> velocities;
  std::vector<std::size_t> colors;
  std::vector<std::size_t> normals;
  std::vector<std::size_t> others;
};

/// Returns a name in lower case, without its punctuation and its unit: "Pos X (m)" is "posx".
std::string simplified_name(std::string_view name);

}  // namespace app
