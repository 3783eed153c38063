#include "data/png.hpp"

#include <png.h>

#include <algorithm>
#include <cstring>

#include "data/orientation.hpp"
#include "data/picture_limits.hpp"

namespace app {
namespace {

// Deflate expands at most this much.
constexpr double best_compression = 1032;

/// The eXIf chunk may follow the pixels, where libpng would find it only after decoding them.
Orientation orientation_of(std::string_view file) {
  constexpr std::size_t signature = 8;
  constexpr std::size_t chunk_frame = 12;  // the length, the type and the checksum
  for (std::size_t at = signature; at + chunk_frame <= file.size();) {
    const std::size_t length = png_get_uint_32(reinterpret_cast<png_const_bytep>(&file[at]));
    if (file.substr(at + 4, 4) == "eXIf")
      return Orientation(std::string("Exif\0\0", 6).append(file.substr(at + 8, length)));
    at += chunk_frame + length;
  }
  return Orientation("");
}

/// Gives the samples as they are stored. libpng's simpler interface would apply gamma to them.
class PngReader {
 public:
  explicit PngReader(std::string_view file)
      : left_(file), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, ignore)) {
    info_ = png_create_info_struct(png_);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Array read(const ShapeCheck& check_shape) {
    if (info_ == nullptr) throw std::bad_alloc();
    const std::size_t file_bytes = left_.size();
    guarded([&] {
      png_set_read_fn(png_, this, on_read);
      png_read_info(png_, info_);
    });
    const ArrayShape shape{png_get_image_height(png_, info_), png_get_image_width(png_, info_), 4};
    const unsigned bits = png_get_bit_depth(png_, info_);
    require_plausible_picture(shape[1], shape[0], file_bytes,
                              best_compression * 8 / bits / png_get_channels(png_, info_));
    check_shape(shape);

    // 16-bit samples borrow the room of half floats until they are converted.
    Array pixels(bits == 16 ? Scalar::f16 : Scalar::u8, shape);
    std::vector<png_bytep> rows(shape[0]);
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row] = &pixels.as<png_byte>()[pixels.bytes.size() / rows.size() * row];
    guarded([&] {
      png_set_expand(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
      png_set_swap(png_);
      png_read_image(png_, rows.data());
    });
    if (bits != 16) return pixels;
    Array levels(Scalar::f32, shape);
    std::ranges::transform(pixels.as<std::uint16_t>(), levels.as<float>().begin(),
                           [](float sample) { return sample / 65535; });
    return levels;
  }

 private:
  /// libpng leaves `calls` by longjmp, so they must own nothing.
  void guarded(const auto& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw InputError(error_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    std::string_view& left = static_cast<PngReader*>(png_get_io_ptr(png))->left_;
    if (count > left.size()) png_error(png, "it is truncated");
    std::memcpy(bytes, left.data(), count);
    left.remove_prefix(count);
  }

  std::string_view left_;
  std::string error_;
  png_structp png_;
  png_infop info_ = nullptr;
};

}  // namespace

Array read_png(const InputFile& input, const ShapeCheck& check_shape) {
  try {
    const std::string file = input.contents();
    const Orientation orientation = orientation_of(file);
    return orientation.upright(PngReader(file).read([&](const ArrayShape& stored) {
      if (check_shape) check_shape(orientation.upright(stored));
    }));
  } catch (const InputError& error) {
    throw InputError(
        std::format("cannot load the PNG '{}': {}", input.path().string(), error.what()));
  }
}

}  // namespace app
