#include "data/dataset.hpp"

#include <array>
#include <cctype>

#include "data/exr.hpp"
#include "data/jpeg.hpp"
#include "data/npy.hpp"
#include "data/ply.hpp"
#include "data/png.hpp"
#include "data/table.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// Says what a file of a format that is not supported seems to be.
std::string unsupported_format(const InputFile& file) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> formats{
      {{"\x1f\x8b", "compressed with gzip; unpack it first"},
       {"\x89HDF", "an HDF5 file"},
       {"II*\0"sv, "a TIFF picture"},
       {"MM\0*"sv, "a TIFF picture"},
       {"GIF8", "a GIF picture"},
       {"%PDF", "a PDF document"},
       {"LASF", "a LAS file"},
       {"MATLAB 5", "a MATLAB file"},
       {"\xd0\xcf\x11\xe0", "an Office document; export it as CSV"},
       {"solid ", "an STL mesh"},
       {"# vtk ", "a VTK file"},
       {"version https://git-lfs", "a Git LFS pointer; run 'git lfs pull'"}}};
  const std::string start = file.contents(32);
  for (const auto& [magic, what] : formats) {
    if (start.starts_with(magic)) return std::string(what);
  }
  return file.format() ? "" : "in no known format";
}

std::vector<Dataset> read_container(const InputFile& file, const ReadOptions& options) {
  if (file.size() == 0) throw InputError("it is empty");
  if (const std::string what = unsupported_format(file); !what.empty()) {
    throw InputError(std::format(
        "it is {}\nTandem reads .npy, .npz, PNG, JPEG, EXR, PLY, CSV and columns of text.", what));
  }
  const std::optional<InputFormat> format = file.format();
  if (format == InputFormat::zip) return read_npz(file, options);
  if (format == InputFormat::exr) return read_exr(file, options);
  std::vector<Dataset> one;
  one.push_back(format == InputFormat::npy   ? read_npy_dataset(file, source_of(file), options)
                : format == InputFormat::ply ? read_ply(file)
                                             : read_table(file));
  return one;
}

/// The decoders' own errors name the file.
Dataset read_picture(const InputFile& file, const ReadOptions& options) {
  const ShapeCheck check = [&](const ArrayShape& shape) {
    if (options.check_shape) options.check_shape(shape);
    file.expect_array(shape, Scalar::u8);
  };
  const bool png = file.format() == InputFormat::png;
  return {.form = Dataset::Form::picture,
          .type = png ? "PNG" : "JPEG",
          .values = png ? read_png(file, check) : read_jpeg(file, check)};
}

using Spelling = std::array<std::string_view, 3>;

/// Returns the columns with the first spelling of which at least `least` are there.
std::vector<std::size_t> find_columns(const std::vector<std::string>& names, std::size_t least,
                                      std::initializer_list<Spelling> spellings) {
  for (const Spelling& spelling : spellings) {
    std::vector<std::size_t> columns;
    for (const std::string_view wanted : spelling) {
      const auto found = std::ranges::find(names, wanted);
      if (found == names.end()) break;
      columns.push_back(static_cast<std::size_t>(found - names.begin()));
    }
    if (columns.size() >= least) return columns;
  }
  return {};
}

}  // namespace

DataPath::DataPath(const std::filesystem::path& typed) : file(typed) {
  const std::string text = typed.string();
  std::error_code ignored;
  if (exists(typed, ignored)) return;
  for (std::size_t colon = 0; (colon = text.find(':', colon + 1)) != std::string::npos;) {
    if (!std::filesystem::is_regular_file(text.substr(0, colon), ignored)) continue;
    file = text.substr(0, colon);
    part = text.substr(colon + 1);
  }
}

std::vector<Dataset> read_datasets(const InputFile& file, ReadOptions options,
                                   const std::optional<std::string>& part) {
  const auto refusal = [&](std::string_view why) {
    return InputError(std::format("cannot load '{}': {}", file.path().string(), why));
  };
  const std::optional<InputFormat> format = file.format();
  if (part && format != InputFormat::zip && format != InputFormat::exr)
    throw refusal(std::format("it has no part '{}'; only .npz and EXR files have parts", *part));
  if (part) {
    options.choose = [&](const std::vector<std::string>& names) {
      if (std::ranges::count(names, *part) != 0) return std::vector{*part};
      throw InputError(std::format("it has no '{}'; choose from: {}", *part, join(names, ", ")));
    };
  }
  std::vector<Dataset> datasets;
  if (format == InputFormat::png || format == InputFormat::jpeg)
    datasets.push_back(read_picture(file, options));
  try {
    if (datasets.empty()) datasets = read_container(file, options);
    file.require_unchanged();
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
  return datasets;
}

std::string simplified_name(std::string_view name) {
  std::string simple;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto letter = static_cast<unsigned char>(name[i]);
    const bool is_index = i + 1 < name.size() && name[i + 1] >= '0' && name[i + 1] <= '9';
    if (!simple.empty() && (letter == '(' || letter == '/' || (letter == '[' && !is_index))) break;
    if (std::isalnum(letter) != 0 || letter > 127)
      simple += static_cast<char>(std::tolower(letter));
  }
  return simple;
}

NamedColumns::NamedColumns(const std::vector<std::string>& names) {
  std::vector<std::string> simple(names.size());
  std::ranges::transform(names, simple.begin(), simplified_name);
  positions = find_columns(simple, 2,
                           {{"x", "y", "z"},
                            {"posx", "posy", "posz"},
                            {"pos0", "pos1", "pos2"},
                            {"positionx", "positiony", "positionz"},
                            {"position0", "position1", "position2"},
                            {"points0", "points1", "points2"},
                            {"easting", "northing", "elevation"},
                            {"longitude", "latitude", "z"},
                            {"lon", "lat", "z"}});
  velocities = find_columns(simple, 2,
                            {{"vx", "vy", "vz"},
                             {"velocityx", "velocityy", "velocityz"},
                             {"velocity0", "velocity1", "velocity2"}});
  colors = find_columns(simple, 3,
                        {{"red", "green", "blue"},
                         {"r", "g", "b"},
                         {"diffusered", "diffusegreen", "diffuseblue"},
                         {"color0", "color1", "color2"},
                         {"rgb0", "rgb1", "rgb2"}});
  normals = find_columns(
      simple, 3,
      {{"nx", "ny", "nz"}, {"normalx", "normaly", "normalz"}, {"normal0", "normal1", "normal2"}});
  for (std::size_t column = 0; column < names.size(); ++column) {
    const auto has_it = [&](const auto* group) { return std::ranges::count(*group, column) != 0; };
    if (std::ranges::none_of(std::array{&positions, &velocities, &colors, &normals}, has_it))
      others.push_back(column);
  }
}

}  // namespace app
