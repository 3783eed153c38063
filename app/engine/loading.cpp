#include "engine/loading.hpp"

#include <cstring>

#include "data/batches.hpp"
#include "data/jpeg.hpp"
#include "data/npy.hpp"
#include "data/png.hpp"
#include "support/text.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

/// `pixels` has two axes and perhaps channels. Grey fills red, green and blue; alpha is opaque.
Array with_channels(const Array& pixels, std::size_t channels) {
  const std::size_t given = pixels.shape.size() == 2 ? 1 : pixels.shape[2];
  Shape shape{pixels.shape[0], pixels.shape[1]};
  if (channels > 1) shape.push_back(channels);
  Array result(pixels.scalar, shape);
  const double opaque = pixels.scalar == Scalar::u8 ? 255 : 1;
  in_batches(result.size(), [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      const std::size_t channel = i % channels;
      const std::size_t from = i / channels * given + std::min(channel, given - 1);
      result.set(i, channel == 3 ? opaque : pixels.at(from));
    }
  });
  return result;
}

Array read_as(const Resource& resource, const fs::path& path) {
  const bool flat_image = resource.kind == Kind::image && resource.shape.size() == 2;
  const unsigned channels = resource.format.channels;
  if (const FileType type = file_type(path); type != FileType::npy) {
    Array pixels = type == FileType::png ? read_png(path) : read_jpeg(path);
    return flat_image && channels < 4 ? with_channels(pixels, channels) : std::move(pixels);
  }
  // NumPy's default, int64, would lose digits on its way through float32.
  const Scalar scalar = resource.format.scalar;
  Array array =
      read_npy(path, scalar == Scalar::i32 || scalar == Scalar::u32 ? scalar : Scalar::f32);
  const bool grey_or_rgb =
      array.shape.size() == 2 || (array.shape.size() == 3 && array.shape[2] == 3);
  return flat_image && channels == 4 && grey_or_rgb ? with_channels(array, 4) : std::move(array);
}

}  // namespace

FileType file_type(const fs::path& path) {
  const auto is = [&](const char* extension) {
    return strcasecmp(path.extension().c_str(), extension) == 0;
  };
  return is(".png") ? FileType::png : is(".jpg") || is(".jpeg") ? FileType::jpeg : FileType::npy;
}

Array load_resource(const Scene& scene, const std::string& name, const fs::path& path) {
  if (std::ranges::count(scene.loadable, name) == 0) {
    throw InputError(std::format("{} cannot load '{}'; {}", scene.name, name,
                                 scene.loadable.empty()
                                     ? "its parameters alone decide it"
                                     : "choose from: " + join(scene.loadable, ", ")));
  }
  Parameters trial(scene.parameters, DeviceClass::software);
  const Plan plan = scene.plan({trial, {}, {1, 1}, {}});
  const Resource& resource = find_named(plan.resources, name, "resource");
  Array array = read_as(resource, path);
  try {
    scene.fit(name, array, trial);
    // Now it can shrink where it lies; later that would take a second array.
    if (size_of(resource.format.scalar) < size_of(array.scalar)) {
      array = convert(std::move(array), resource.format.scalar, meaning_in(resource));
      scene.fit(name, array, trial);
    }
  } catch (const InputError& error) {
    throw InputError(std::format("cannot load '{}' as {}: {}", path.string(), name, error.what()));
  }
  return array;
}

std::pair<std::string, Array> load_any_resource(const Scene& scene, const fs::path& path) {
  const std::string file = path.filename().string();
  std::string named;
  for (const std::string& name : scene.loadable) {
    if (file.starts_with(name) && name.size() > named.size()) named = name;
  }
  if (!named.empty()) return {named, load_resource(scene, named, path)};

  // A picture's red and green would fit a field of vectors too, but colours are likelier meant.
  std::vector<std::string> names = scene.loadable;
  if (file_type(path) != FileType::npy) {
    const Plan plan = scene.plan({{scene.parameters, DeviceClass::software}, {}, {1, 1}, {}});
    std::ranges::stable_partition(names, [&](const std::string& name) {
      return find_named(plan.resources, name, "resource").format.channels == 4;
    });
  }
  std::vector<std::string> refusals;
  for (const std::string& name : names) {
    try {
      return {name, load_resource(scene, name, path)};
    } catch (const InputError& error) {
      if (std::ranges::count(refusals, error.what()) == 0) refusals.emplace_back(error.what());
    }
  }
  if (names.empty())
    throw InputError(std::format("cannot load '{}': {} takes no files", path.string(), scene.name));
  throw InputError(join(refusals, "\n"));
}

}  // namespace app
