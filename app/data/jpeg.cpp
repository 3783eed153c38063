#include "data/jpeg.hpp"

#include <libexif/exif-data.h>
#include <turbojpeg.h>

#include <memory>

#include "data/picture_limits.hpp"
#include "support/files.hpp"

namespace app {
namespace {

/// Cameras store the sensor's rows, and a tag from 1 to 8 that says which way is up.
unsigned orientation_of(const unsigned char* file, std::size_t size) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(file, static_cast<unsigned>(size)), exif_data_unref);
  if (!exif) throw std::bad_alloc();
  const ExifEntry* tag = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  return tag != nullptr && tag->size >= 2
             ? exif_get_short(tag->data, exif_data_get_byte_order(exif.get()))
             : 1;
}

Array upright(Array stored, unsigned orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const std::size_t height = stored.shape[0];
  const std::size_t width = stored.shape[1];
  const bool transposed = orientation >= 5;
  const bool flip_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Array turned(Scalar::u8, transposed ? Shape{width, height, 4} : stored.shape);
  for (std::size_t i = 0; i < width * height; ++i) {
    const std::size_t x = flip_x ? width - 1 - i % width : i % width;
    const std::size_t y = flip_y ? height - 1 - i / width : i / width;
    turned.as<std::uint32_t>()[transposed ? x * height + y : y * width + x] =
        stored.as<std::uint32_t>()[i];
  }
  return turned;
}

}  // namespace

Array read_jpeg(const std::filesystem::path& path) {
  // A block of 8x8 pixels takes at least one bit.
  constexpr double most_pixels_per_byte = 64 * 8;
  const std::string file = read_file(path);
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) throw std::bad_alloc();
  const auto check = [&](int result) {
    if (result != 0) throw InputError(tjGetErrorStr2(decoder.get()));
  };
  try {
    if (file.empty()) throw InputError("it is empty");
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int colour_space = 0;
    check(tjDecompressHeader3(decoder.get(), bytes, file.size(), &width, &height, &subsampling,
                              &colour_space));
    if (width < 1 || height < 1) throw InputError("it is truncated inside its header");
    const Shape shape{static_cast<std::size_t>(height), static_cast<std::size_t>(width), 4};
    require_plausible_picture(shape[1], shape[0], file.size(), most_pixels_per_byte);
    Array pixels(Scalar::u8, shape);
    // To libjpeg, a truncated file is only worth a warning.
    check(tjDecompress2(decoder.get(), bytes, file.size(), pixels.as<unsigned char>().data(), width,
                        0, height, TJPF_RGBA, TJFLAG_STOPONWARNING));
    return upright(std::move(pixels), orientation_of(bytes, file.size()));
  } catch (const InputError& error) {
    throw InputError(std::format("cannot load '{}' as a JPEG: {}", path.string(), error.what()));
  }
}

}  // namespace app
