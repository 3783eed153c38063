#include "scenes/view/files.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <numeric>

#include "data/records.hpp"
#include "scenes/view/arrange.hpp"
#include "scenes/view/precision.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app::view {
namespace {

using enum ViewKind;
using Form = Dataset::Form;

/// Returns words such as "35,947 vertices".
std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return std::format("{} {}", digits, count == 1 ? one : many);
}

/// A gray picture of 16 bits holds measurements, such as depths, rather than something to look at.
void turn_measurements_into_field(Dataset& picture) {
  if (picture.type != "PNG" || picture.values.scalar != Scalar::f32) return;
  const std::span<const float> samples = picture.values.as<float>();
  for (std::size_t i = 0; i < samples.size(); i += 4) {
    if (samples[i] != samples[i + 1] || samples[i] != samples[i + 2] || samples[i + 3] != 1) return;
  }
  picture = {.type = "uint16 PNG", .values = select_columns(picture.values, std::array{0UL})};
  picture.values.shape.pop_back();
  for (float& sample : picture.values.as<float>()) sample = std::round(sample * 65535);
}

/// Draws take a color for each vertex, so this gives each triangle vertices of its own.
void move_colors_to_vertices(Dataset& surface) {
  const std::span<const std::uint32_t> indices = surface.indices.as<std::uint32_t>();
  const auto for_each_corner = [&](const Array& rows, auto row_of) {
    if (rows.bytes.empty()) return Array();
    Array result(rows.scalar, {indices.size(), rows.shape[1]});
    const std::size_t size = rows.bytes.size() / rows.shape[0];
    for (std::size_t corner = 0; corner < indices.size(); ++corner)
      std::memcpy(&result.bytes[corner * size], &rows.bytes[row_of(corner) * size], size);
    return result;
  };
  const auto vertex_of = [&](std::size_t corner) { return indices[corner]; };
  surface.values = for_each_corner(surface.values, vertex_of);
  surface.normals = for_each_corner(surface.normals, vertex_of);
  surface.colors =
      for_each_corner(surface.triangle_colors, [](std::size_t corner) { return corner / 3; });
  const std::span renumbered = surface.indices.as<std::uint32_t>();
  std::iota(renumbered.begin(), renumbered.end(), 0);
}

/// Makes subjects from entries, and keeps their arrays as the first contents of their buffers.
class SceneBuilder {
 public:
  void add(Entry entry) {
    Dataset& dataset = entry.dataset;
    if (dataset.form == Form::picture) turn_measurements_into_field(dataset);
    Subject subject = dataset.form == Form::geometry ? geometry_of(entry) : array_of(entry);
    subject.title = to_valid_utf8(entry.label() + ": " + subject.title);
    std::ranges::replace_if(subject.title, [](unsigned char letter) { return letter < ' '; }, ' ');
    subjects_.push_back(std::move(subject));
  }

  [[nodiscard]] const std::vector<Subject>& subjects() const { return subjects_; }

  Scene finish() {
    Scene scene = make_scene(std::move(subjects_), Role::constant);
    scene.default_files = std::move(contents_);
    return scene;
  }

 private:
  Buffer keep(const Entry& entry, std::string_view what, Array& array) {
    if (array.size() > INT32_MAX)
      throw InputError(std::format("it has {}, but the limit is {}",
                                   counted(array.size(), "", "numbers"),
                                   counted(INT32_MAX, "", "numbers")));
    Buffer buffer{std::format("{}_{}", what, subjects_.size() + 1), array.scalar, array.shape};
    contents_[buffer.name] = {entry.file, version_,
                              std::make_shared<const Array>(std::move(array))};
    return buffer;
  }

  Subject array_of(Entry& entry) {
    Dataset& dataset = entry.dataset;
    Array& values = dataset.values;
    const ArrayShape shape = values.shape;
    Subject subject{.reading = read_shape(shape, entry.kind),
                    .x_range = entry.x_range,
                    .is_picture = dataset.form == Form::picture};
    Reading& reading = subject.reading;
    // A narrow view cuts the title off, so the reading comes first.
    subject.title =
        subject.is_picture && reading.kind == image
            ? std::format("an image, {}x{} {}", shape[1], shape[0], dataset.type)
            : std::format("{}{}, {}{}", reading.description(), entry.remark, to_string(shape),
                          dataset.type.empty() ? "" : ' ' + dataset.type);
    if (reading.planar && reading.kind != image) {
      values = reverse_axes(values, {reading.shape[0], reading.channels});
      reading.planar = false;
    }
    if (dataset.is_linear) encode_srgb(values);
    // As bytes, true would be nearly black.
    if (dataset.type == "bool" && reading.channels > 2)
      values = convert(values, Scalar::f16, Bytes::numbers);
    if (reading.kind == points) {
      values.shape = {reading.shape[0], reading.channels};
      subject.title += narrow_positions(values);
    } else {
      subject.title += narrow_values(values);
      subject.range = subject.is_picture ? Range{0, values.scalar == Scalar::u8 ? 255.0 : 1}
                                         : finite_range(values);
    }
    subject.values = keep(entry, "values", values);
    return subject;
  }

  Subject geometry_of(Entry& entry) {
    Dataset& dataset = entry.dataset;
    const bool has_indices = !dataset.indices.bytes.empty() && entry.kind != points;
    const ViewKind kind = entry.kind.value_or(has_indices ? mesh : points);
    if (kind != points && kind != mesh)
      throw InputError("it holds vertices, which can be shown only as points or as a mesh");
    const bool has_rgb = !dataset.colors.bytes.empty() && dataset.colors.shape[1] == 3;
    if (kind == mesh && !dataset.triangle_colors.bytes.empty() && !has_rgb)
      move_colors_to_vertices(dataset);
    const std::size_t count = dataset.values.shape[0];
    if (count == 0) throw InputError("it has no points");
    if (kind == mesh && !has_indices && (count % 3 != 0 || dataset.type.ends_with("PLY")))
      throw InputError("a mesh needs faces, or three vertices for each triangle");
    Subject subject{.reading = {kind, {count}, static_cast<unsigned>(dataset.values.shape[1])}};
    if (kind == points) {
      subject.title = subject.reading.channels == 2 ? counted(count, "2D point", "2D points")
                                                    : counted(count, "point", "points");
    } else if (has_indices && dataset.indices.shape[1] == 2) {
      subject.title = counted(dataset.indices.shape[0], "line", "lines");
    } else {
      subject.title = "a mesh of " + counted(has_indices ? dataset.indices.shape[0] : count / 3,
                                             "triangle", "triangles");
    }
    subject.title += entry.remark + narrow_positions(dataset.values);
    subject.values = keep(entry, "positions", dataset.values);
    if (has_indices) subject.indices = keep(entry, "indices", dataset.indices);
    if (kind == mesh && !dataset.normals.bytes.empty()) {
      dataset.normals = convert(std::move(dataset.normals), Scalar::f32, Bytes::numbers);
      subject.normals = keep(entry, "normals", dataset.normals);
    }
    if (dataset.colors.bytes.empty()) return subject;
    if (dataset.colors.shape[1] == 1) {
      subject.title += dataset.color_name.empty() ? "" : ", colored by " + dataset.color_name;
      subject.title += narrow_values(dataset.colors);
      subject.range = finite_range(dataset.colors);
    } else {
      normalize_colors(dataset.colors);
    }
    subject.colors = keep(entry, "colors", dataset.colors);
    return subject;
  }

  static inline std::atomic<std::uint64_t> versions = 0;

  std::string version_ = std::to_string(++versions);
  std::vector<Subject> subjects_;
  DefaultFiles contents_;
};

std::vector<Entry> read_entries(const FileRequest& request, ReadProgress* progress,
                                std::vector<std::string>& notes) {
  // All are opened first, so that a missing one is reported at once and the total is known.
  const std::vector<DataPath> paths(request.files.begin(), request.files.end());
  std::deque<InputFile> files;
  for (const DataPath& path : paths) files.emplace_back(path.file, progress);
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto note = [&](const std::string& text) {
      notes.push_back(to_valid_utf8(std::format("in '{}', {}", paths[i].file.string(), text)));
    };
    const auto first_few = [&](std::vector<std::string> names) {
      if (names.size() <= most_views) return names;
      note(
          std::format("only the first {} of {} arrays are shown; add a colon and a name to see "
                      "another, as in ':{}'",
                      most_views, names.size(), names.back()));
      names.resize(most_views);
      return names;
    };
    for (Dataset& dataset : read_datasets(files[i], {.choose = first_few}, paths[i].part)) {
      std::ranges::for_each(dataset.notes, note);
      entries.push_back({paths[i].file, std::move(dataset), request.kind});
    }
  }
  return entries;
}

Scene with_files(Scene scene, const FileRequest& request) {
  for (const std::filesystem::path& file : request.files)
    scene.viewed_files.push_back(absolute(file));
  return scene;
}

}  // namespace

OpenedFiles open_files(const FileRequest& request, ReadProgress* progress) {
  if (request.files.size() > most_views) {
    throw InputError(std::format("{} files were given, but at most {} can be shown at once",
                                 request.files.size(), most_views));
  }
  OpenedFiles opened;
  std::vector<Entry> entries = arrange(read_entries(request, progress, opened.notes));
  const bool has_arrays = std::ranges::any_of(
      entries, [](const Entry& each) { return each.dataset.values.size() > 1; });
  SceneBuilder builder;
  std::vector<std::string> refusals;
  for (Entry& entry : entries) {
    const std::string label = entry.label();
    const bool is_part = !entry.dataset.name.empty();
    if (is_part && has_arrays && entry.dataset.values.size() == 1) {
      opened.notes.push_back(
          to_valid_utf8(std::format("{} is {}", label, entry.dataset.values.at(0))));
      continue;
    }
    try {
      if (builder.subjects().size() == most_views)
        throw InputError(std::format("at most {} views can be shown at once", most_views));
      builder.add(std::move(entry));
    } catch (const InputError& error) {
      // One array of an archive does not keep the others from being shown.
      refusals.push_back(to_valid_utf8(std::format("cannot show '{}': {}", label, error.what())));
      if (!is_part) throw InputError(refusals.back());
    }
  }
  if (builder.subjects().empty()) throw InputError(join(refusals, "\n"));
  std::ranges::move(refusals, std::back_inserter(opened.notes));
  for (const Subject& subject : builder.subjects()) opened.titles.push_back(subject.title);
  opened.scene = with_files(builder.finish(), request);
  return opened;
}

Scene empty_scene(const FileRequest& request) {
  return with_files(make_scene({}, Role::constant), request);
}

}  // namespace app::view
