#include "scenes/view/files.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <numeric>

#include "data/records.hpp"
#include "scenes/draws/diverging.hpp"
#include "scenes/view/arrange.hpp"
#include "scenes/view/precision.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app::view {

/// What one file shows, or several that belong together.
struct FileViews {
  struct View {
    /// The names of its buffers are the keys of `contents`, and lack the view's number.
    Subject subject;
    DefaultFiles contents;
    std::string label;
    /// The view shows one array of an archive, or one column of a table.
    bool is_part = false;
    bool diverges = false;
  };

  std::vector<View> views;
  std::vector<std::string> notes;
  /// Why parts of the files cannot be shown.
  std::vector<std::string> refusals;
};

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

/// Returns the median of a sample of the finite values, or NaN.
double typical_value(const Array& values) {
  std::vector<double> sample;
  for (std::size_t i = 0; i < 4096; ++i) {
    // A large prime as the stride spreads the sample over all axes.
    const double value = values.at(i * 2654435761 % values.size());
    if (std::isfinite(value)) sample.push_back(value);
  }
  if (sample.empty()) return NAN;
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, middle);
  return *middle;
}

/// Makes a view from an entry, and keeps its arrays as the first contents of its buffers.
class ViewMaker {
 public:
  FileViews::View make(Entry entry) && {
    Dataset& dataset = entry.dataset;
    view_.label = entry.label();
    view_.is_part = !dataset.name.empty();
    if (dataset.form == Form::picture) turn_measurements_into_field(dataset);
    Subject& subject = view_.subject;
    subject = dataset.form == Form::geometry ? geometry_of(entry) : array_of(entry);
    subject.title = to_valid_utf8(view_.label + ": " + subject.title);
    std::ranges::replace_if(subject.title, [](unsigned char letter) { return letter < ' '; }, ' ');
    return std::move(view_);
  }

 private:
  Buffer keep(const Entry& entry, std::string_view what, Array& array) {
    if (array.size() > INT32_MAX)
      throw InputError(std::format("it has {}, but the limit is {}",
                                   counted(array.size(), "", "numbers"),
                                   counted(INT32_MAX, "", "numbers")));
    Buffer buffer{std::string(what), array.scalar, array.shape};
    view_.contents[buffer.name] = {entry.file, version_,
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
    view_.diverges =
        reading.kind == volume && subject.range &&
        draws::suits_diverging_map(subject.range->low, typical_value(values), subject.range->high);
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
  FileViews::View view_;
};

/// Files that are read together.
struct Group {
  std::vector<std::filesystem::path> typed;
  std::string key;
  std::vector<DataPath> paths;
  std::deque<InputFile> files;
  std::shared_ptr<const FileViews> read;
};

bool holds_picture(const std::filesystem::path& file) {
  if (std::error_code ignored; !is_regular_file(file, ignored)) return false;
  const std::optional<InputFormat> format = InputFile(file).format();
  return format == InputFormat::png || format == InputFormat::jpeg;
}

/// Each file stands alone, unless some of them may be the parts of one mesh.
std::deque<Group> groups_of(const std::vector<std::filesystem::path>& typed) {
  const std::vector<DataPath> paths(typed.begin(), typed.end());
  const bool joined = std::ranges::any_of(paths, [&](const DataPath& path) {
    return std::ranges::count(paths, path.file, &DataPath::file) > 1 ||
           (may_join_another_file(path.file) && !holds_picture(path.file));
  });
  std::deque<Group> groups;
  for (std::size_t i = 0; i < typed.size(); ++i) {
    if (!joined || i == 0) groups.emplace_back();
    groups.back().typed.push_back(typed[i]);
    groups.back().paths.push_back(paths[i]);
  }
  for (Group& group : groups) group.key = group.typed.front().string() + version_of(group.typed);
  return groups;
}

std::vector<Entry> read_entries(const Group& group, std::optional<ViewKind> kind,
                                std::vector<std::string>& notes) {
  const std::vector<DataPath>& paths = group.paths;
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
    for (Dataset& dataset : read_datasets(group.files[i], {.choose = first_few}, paths[i].part)) {
      std::ranges::for_each(dataset.notes, note);
      entries.push_back({paths[i].file, std::move(dataset), kind});
    }
  }
  return entries;
}

/// One array of an archive does not keep the others from being shown, but a whole file does.
void refuse(const std::string& label, bool is_part, std::string_view why,
            std::vector<std::string>& refusals) {
  refusals.push_back(to_valid_utf8(std::format("cannot show '{}': {}", label, why)));
  if (!is_part) throw InputError(refusals.back());
}

FileViews read_views(const Group& group, std::optional<ViewKind> kind) {
  FileViews read;
  std::vector<Entry> entries = arrange(read_entries(group, kind, read.notes));
  const bool has_arrays = std::ranges::any_of(
      entries, [](const Entry& each) { return each.dataset.values.size() > 1; });
  for (Entry& entry : entries) {
    const std::string label = entry.label();
    const bool is_part = !entry.dataset.name.empty();
    if (is_part && has_arrays && entry.dataset.values.size() == 1) {
      read.notes.push_back(
          to_valid_utf8(std::format("{} is {}", label, entry.dataset.values.at(0))));
      continue;
    }
    try {
      read.views.push_back(ViewMaker().make(std::move(entry)));
    } catch (const InputError& error) {
      refuse(label, is_part, error.what(), read.refusals);
    }
  }
  return read;
}

/// Returns the view's subject with its number in the names of its buffers, and adds their contents.
Subject numbered(const FileViews::View& view, std::size_t number, DefaultFiles& contents) {
  Subject subject = view.subject;
  const auto add = [&](Buffer& buffer) {
    const DefaultFile& file = view.contents.at(buffer.name);
    buffer.name += std::format("_{}", number);
    contents[buffer.name] = file;
  };
  add(subject.values);
  for (std::optional<Buffer>* buffer : {&subject.colors, &subject.normals, &subject.indices}) {
    if (*buffer) add(**buffer);
  }
  return subject;
}

OpenedFiles put_side_by_side(const std::deque<Group>& groups) {
  OpenedFiles opened;
  std::vector<Subject> subjects;
  DefaultFiles contents;
  std::vector<std::string> refusals;
  bool diverges = false;
  for (const Group& group : groups) {
    std::ranges::copy(group.read->notes, std::back_inserter(opened.notes));
    std::ranges::copy(group.read->refusals, std::back_inserter(refusals));
    for (const FileViews::View& view : group.read->views) {
      if (subjects.size() == most_views) {
        refuse(view.label, view.is_part,
               std::format("at most {} views can be shown at once", most_views), refusals);
        continue;
      }
      subjects.push_back(numbered(view, subjects.size() + 1, contents));
      opened.titles.push_back(view.subject.title);
      diverges |= view.diverges;
    }
  }
  if (subjects.empty()) throw InputError(join(refusals, "\n"));
  std::ranges::move(refusals, std::back_inserter(opened.notes));
  opened.scene = make_scene(std::move(subjects), Role::constant);
  opened.scene.default_files = std::move(contents);
  if (diverges) {
    find_named(opened.scene.parameters, "color_map", "parameter").initial =
        static_cast<double>(draws::diverging_color_map());
  }
  return opened;
}

Scene with_files(Scene scene, const FileRequest& request) {
  for (const std::filesystem::path& file : request.files)
    scene.viewed_files.push_back(absolute(file));
  return scene;
}

}  // namespace

std::string version_of(const std::vector<std::filesystem::path>& files) {
  std::string text;
  for (const std::filesystem::path& typed : files) {
    struct stat status{};
    const int result = stat(DataPath(typed).file.c_str(), &status);
    text += std::format(" {} {} {} {}.{};", result, status.st_ino, status.st_size,
                        status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return text;
}

OpenedFiles open_files(const FileRequest& request, ReadProgress* progress, ReadCache* cache) {
  if (request.files.size() > most_views) {
    throw InputError(std::format("{} files were given, but at most {} can be shown at once",
                                 request.files.size(), most_views));
  }
  std::deque<Group> groups = groups_of(request.files);
  ReadCache unused;
  ReadCache& kept = cache != nullptr ? *cache : unused;
  std::erase_if(kept, [&](const auto& entry) {
    return std::ranges::count(groups, entry.first, &Group::key) == 0;
  });
  // All are opened first, so that a missing one is reported at once and the total is known.
  for (Group& group : groups) {
    if (kept.contains(group.key)) continue;
    for (const DataPath& path : group.paths) group.files.emplace_back(path.file, progress);
  }
  for (Group& group : groups) {
    if (!group.files.empty())
      kept[group.key] = std::make_shared<const FileViews>(read_views(group, request.kind));
    group.read = kept.at(group.key);
  }
  OpenedFiles opened = put_side_by_side(groups);
  opened.scene = with_files(std::move(opened.scene), request);
  return opened;
}

Scene empty_scene(const FileRequest& request) {
  return with_files(make_scene({}, Role::constant), request);
}

}  // namespace app::view
