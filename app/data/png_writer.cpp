#include <png.h>
#include <zlib.h>

#include <csetjmp>
#include <memory>
#include <ostream>

#include "data/png.hpp"
#include "support/files.hpp"

namespace app {
namespace {

void append(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::ostream*>(png_get_io_ptr(png))
      ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
}

/// libpng leaves by longjmp, so this owns nothing. Its one-call interface cannot choose this filter
/// and strategy, and takes nearly three times as long on a busy picture.
bool encode(png_structp png, png_infop info, const Array& pixels, std::ostream& file) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  const auto height = static_cast<png_uint_32>(pixels.shape.at(0));
  const auto width = static_cast<png_uint_32>(pixels.shape.at(1));
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_SUB);
  png_set_compression_strategy(png, Z_RLE);
  // The default of 8 KiB costs a system call for every few rows.
  png_set_compression_buffer_size(png, std::size_t{256} << 10);
  png_write_info(png, info);
  for (std::size_t row = 0; row < height; ++row)
    png_write_row(png, &pixels.as<png_byte>()[row * width * 4]);
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

void write_png(const std::filesystem::path& path, const Array& pixels) {
  png_infop info = nullptr;
  const auto destroy = [&](png_structp made) { png_destroy_write_struct(&made, &info); };
  const std::unique_ptr<png_struct, decltype(destroy)> png(
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr), destroy);
  info = png_create_info_struct(png.get());
  if (info == nullptr) throw std::bad_alloc();
  write_file(path, [&](std::ostream& file) {
    if (!encode(png.get(), info, pixels, file))
      throw std::runtime_error("libpng could not encode '" + path.string() + "'");
  });
}

}  // namespace app
