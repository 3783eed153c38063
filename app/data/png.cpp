#include "data/png.hpp"

#include <png.h>

#include <format>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace app {
namespace {

constexpr png_uint_32 longest_side = 32768;
// Deflate expands at most 1,032-fold, and a pixel takes at least one bit.
constexpr std::size_t most_pixels_per_byte = std::size_t{1032} * 8;

struct PngImage : png_image {
  PngImage() : png_image{} { version = PNG_IMAGE_VERSION; }
  PngImage(const PngImage&) = delete;
  PngImage& operator=(const PngImage&) = delete;
  ~PngImage() { png_image_free(this); }
};

}  // namespace

Array read_png(const std::filesystem::path& path) {
  const std::string file = read_file(path);
  const auto refuse = [&](std::string_view cause) {
    return InputError(std::format("cannot load '{}' as a PNG: {}", path.string(), cause));
  };
  PngImage image;
  if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0)
    throw refuse(image.message);
  if (image.width > longest_side || image.height > longest_side) {
    throw refuse(std::format("it is {}x{}; the limit is {} on a side", image.width, image.height,
                             longest_side));
  }
  if (std::size_t{image.width} * image.height > file.size() * most_pixels_per_byte) {
    throw refuse(std::format("it is truncated: {} bytes cannot hold {}x{} pixels", file.size(),
                             image.width, image.height));
  }
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // else libpng takes 16-bit samples for linear light
  Array pixels(Scalar::u8, {image.height, image.width, 4});
  if (png_image_finish_read(&image, nullptr, pixels.bytes.data(), 0, nullptr) == 0)
    throw refuse(image.message);
  return pixels;
}

void write_png(const std::filesystem::path& path, const Array& pixels) {
  PngImage image;
  image.height = static_cast<png_uint_32>(pixels.shape.at(0));
  image.width = static_cast<png_uint_32>(pixels.shape.at(1));
  image.format = PNG_FORMAT_RGBA;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string encoded(size, '\0');
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.bytes.data(), 0,
                                nullptr) == 0) {
    throw std::runtime_error(
        std::format("cannot encode '{}': {}", path.string(), std::string_view(image.message)));
  }
  write_file(path, [&](std::ostream& file) { file << std::string_view(encoded).substr(0, size); });
}

}  // namespace app
