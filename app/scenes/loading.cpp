#include "scenes/loading.hpp"

#include <cmath>
#include <iostream>

#include "data/batches.hpp"
#include "data/dataset.hpp"
#include "data/value_range.hpp"
#include "scenes/draws/draws.hpp"
#include "scenes/loading_columns.hpp"
#include "support/text.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

/// Smaller files take less time to read than a device takes to open.
constexpr std::size_t elements_worth_asking_device = std::size_t{1} << 26;
constexpr double default_point_radius = 0.01;

bool is_picture(const InputFile& file) {
  return file.format() == InputFormat::png || file.format() == InputFormat::jpeg;
}

bool holds_integers(const Resource& resource) {
  return resource.kind == Kind::buffer && !is_float(resource.format.scalar);
}

/// Reads one file as one resource: its axes, its channels and the scale of its numbers.
class Loader {
 public:
  Loader(const Scene& scene, const std::string& name, const InputFile& file,
         const DeviceQuery& device)
      : scene_(scene),
        file_(file),
        device_(device),
        parameters_(scene.parameters, DeviceClass::software),
        plan_(scene.plan({parameters_, {}, {1, 1}, {}})),
        resource_(find_named(plan_.resources, name, "resource")) {}

  Array load(const std::optional<std::string>& part) {
    Dataset dataset = std::move(read_datasets(file_, read_options(), part).front());
    for (const std::string& note : dataset.notes)
      std::cerr << std::format("tandem: in '{}', {}\n", file_.path().string(), note);
    Array array;
    try {
      array = with_resource_channels(values_of(std::move(dataset)));
      scene_.fit(resource_.name, array, parameters_);
    } catch (const InputError& error) {
      throw InputError(std::format("cannot load '{}' as {}: {}", file_.path().string(),
                                   resource_.name, error.what()));
    }
    // Now it can shrink where it lies; later that would take a second array.
    if (size_of(resource_.format.scalar) < size_of(array.scalar))
      return convert(std::move(array), resource_.format.scalar, meaning_in(resource_));
    return array;
  }

 private:
  /// Returns the channels of an array of this shape, or 0 if its axes are not the resource's.
  [[nodiscard]] std::size_t channels_in(const ArrayShape& shape) const {
    const std::size_t axes = resource_.shape.size();
    return shape.size() == axes ? 1 : shape.size() == axes + 1 ? shape.back() : 0;
  }

  /// Returns the shape once channels are added or dropped. One that cannot be adapted stays as it
  /// is.
  [[nodiscard]] ArrayShape adapted(ArrayShape shape) const {
    const std::size_t given = channels_in(shape);
    const std::size_t wanted = resource_.format.channels;
    const bool grey = given == 1 && wanted == 4 && resource_.kind == Kind::image;
    const bool adapts =
        given == wanted || grey || (given == 3 && wanted == 4) || (given != 0 && is_picture_);
    if (!adapts || resource_.format.structure != nullptr) return shape;
    shape.resize(resource_.shape.size());
    if (wanted > 1) shape.push_back(wanted);
    return shape;
  }

  /// The scene and the device judge the header's shape, so that a huge file is refused unread.
  void check_shape(const ArrayShape& shape) {
    is_picture_ = is_picture(file_) || (file_.format() == InputFormat::exr && shape.size() == 3);
    if (is_picture_ && resource_.shape.size() != 2)
      throw InputError(std::format("'{}' is not 2D, so it cannot take a picture", resource_.name));
    if (!scene_.user_info && resource_.name == "position" && channels_in(shape) == 3) {
      throw InputError(std::format(
          "its shape is {}; expected (N, 4), since the fourth column is each body's mass",
          to_string(shape)));
    }
    Array header;
    header.shape = adapted(shape);
    scene_.fit(resource_.name, header, parameters_);
    if (!device_ || element_count(header.shape) < elements_worth_asking_device) return;
    Resource sized = resource_;
    sized.shape = header.shape;
    sized.shape.resize(resource_.shape.size());
    Plan alone;
    alone.add(std::move(sized));
    require_fits(alone, device_());
  }

  [[nodiscard]] ReadOptions read_options() {
    const auto choose = [this](const std::vector<std::string>& names) {
      if (std::ranges::count(names, resource_.name) != 0) return std::vector{resource_.name};
      if (names.size() == 1 || names.front().empty()) return std::vector{names.front()};
      throw InputError(
          std::format("it has no '{}'; add one of these to its name: {}", resource_.name,
                      join(names, ", ", [](const std::string& name) { return ':' + name; })));
    };
    // NumPy's default, int64, would lose digits on its way through float32.
    const bool exact = holds_integers(resource_) || resource_.format.scalar == Scalar::f64;
    return {.check_shape = [this](const ArrayShape& shape) { check_shape(shape); },
            .otherwise = exact ? resource_.format.scalar : Scalar::f32,
            .uint16 = resource_.kind == Kind::image ? Uint16::colors : Uint16::numbers,
            .choose = choose};
  }

  Array values_of(Dataset dataset) {
    if (dataset.form == Dataset::Form::picture)
      return with_picture_scale(std::move(dataset.values));
    if (dataset.form == Dataset::Form::array) return std::move(dataset.values);
    Array array = columns_for(resource_, std::move(dataset));
    check_shape(array.shape);
    if (array.scalar != Scalar::f64 || holds_integers(resource_) ||
        resource_.format.scalar == Scalar::f64)
      return array;
    ValueRange(Scalar::f32).require(array);
    return convert(std::move(array), Scalar::f32, Bytes::numbers);
  }

  /// Whatever their depth, pictures run from 0 to 1, or from 0 to 255 in integer buffers.
  [[nodiscard]] Array with_picture_scale(Array pixels) const {
    if (resource_.kind == Kind::image) return pixels;
    if (holds_integers(resource_) && pixels.scalar == Scalar::u8) return pixels;
    pixels = convert(std::move(pixels), Scalar::f32, Bytes::colours);
    if (!holds_integers(resource_)) return pixels;
    const auto between_levels = [](float value) {
      return !(value >= 0 && value <= 1) || std::lround(value * 65535) % 257 != 0;
    };
    if (std::ranges::any_of(pixels.as<float>(), between_levels)) {
      throw InputError(
          "an integer buffer takes a picture as levels from 0 to 255, which would lose this one's "
          "16-bit detail; save its samples as .npy");
    }
    return convert(std::move(pixels), Scalar::u8, Bytes::colours);
  }

  /// Returns what fills the fourth channel if the file has none. Only an image's alpha goes without
  /// saying.
  [[nodiscard]] double fourth_value(Scalar scalar) const {
    if (resource_.kind == Kind::image) return scalar == Scalar::u8 ? 255 : 1;
    const bool radius = draws::is_drawn_as_sprites(plan_, resource_.name);
    const bool homogeneous = !scene_.user_info && resource_.name == "vertices";
    const double value = radius ? default_point_radius : homogeneous ? 1 : 0;
    std::cerr << std::format(
        "tandem: '{}' has three values for each element of {}, so the fourth{} is {}\n",
        file_.path().string(), resource_.name, radius ? ", which is the point's radius," : "",
        value);
    return value;
  }

  /// Grey fills red, green and blue.
  [[nodiscard]] Array with_resource_channels(Array array) const {
    const ArrayShape shape = adapted(array.shape);
    if (element_count(shape) == array.size()) {
      array.shape = shape;
      return array;
    }
    const std::size_t given = channels_in(array.shape);
    const std::size_t wanted = resource_.format.channels;
    const Scalar scalar = resource_.kind == Kind::image || resource_.format.scalar != Scalar::f32
                              ? array.scalar
                              : Scalar::f32;
    const double fourth = wanted == 4 ? fourth_value(scalar) : 0;
    Array result(scalar, shape);
    in_batches(result.size(), [&](std::size_t first, std::size_t count) {
      for (std::size_t i = first; i < first + count; ++i) {
        const std::size_t channel = i % wanted;
        const std::size_t from = i / wanted * given + std::min(channel, given - 1);
        result.set(i, channel == 3 ? fourth : array.at(from));
      }
    });
    return result;
  }

  const Scene& scene_;
  const InputFile& file_;
  const DeviceQuery& device_;
  Parameters parameters_;
  Plan plan_;
  const Resource& resource_;
  bool is_picture_ = false;
};

}  // namespace

Array load_resource(const Scene& scene, const std::string& name, const fs::path& path,
                    const DeviceQuery& device) {
  if (std::ranges::count(scene.loadable, name) == 0) {
    throw InputError(std::format("{} cannot load '{}'; {}", scene.name, name,
                                 scene.loadable.empty()
                                     ? "its parameters alone decide it"
                                     : "choose from: " + join(scene.loadable, ", ")));
  }
  const DataPath named(path);
  const InputFile file(named.file);
  return Loader(scene, name, file, device).load(named.part);
}

std::pair<std::string, Array> load_any_resource(const Scene& scene, const fs::path& path) {
  const std::string file = path.filename().string();
  std::string named;
  for (const std::string& name : scene.loadable) {
    if (file.starts_with(name) && name.size() > named.size()) named = name;
  }
  const InputFile input(path);
  const bool fits_by_shape = is_picture(input) || input.format() == InputFormat::npy;
  if (fits_by_shape && !named.empty()) return {named, load_resource(scene, named, path)};

  // Tables, archives and the like are loaded only if their name asks for that.
  std::vector<std::string> names =
      fits_by_shape ? scene.loadable : std::vector<std::string>(named.empty() ? 0 : 1, named);
  // A picture's red and green would fit a field of vectors too, but colours are likelier meant.
  if (is_picture(input) && !names.empty()) {
    const Plan plan = scene.plan({{scene.parameters, DeviceClass::software}, {}, {1, 1}, {}});
    std::ranges::stable_partition(names, [&](const std::string& name) {
      return find_named(plan.resources, name, "resource").format.channels == 4;
    });
  }
  for (const std::string& name : names) {
    try {
      return std::pair(name, load_resource(scene, name, path));
    } catch (const InputError&) {
      continue;
    }
  }
  throw NoResourceFits(std::format("{} has no resource for '{}'", scene.name, path.string()));
}

}  // namespace app
