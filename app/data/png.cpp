#include "data/png.hpp"

#include <png.h>

#include <algorithm>
#include <cstring>

#include "data/picture_limits.hpp"
#include "support/files.hpp"

namespace app {
namespace {

// Deflate expands at most this much.
constexpr double best_compression = 1032;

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

  Array read() {
    if (info_ == nullptr) throw std::bad_alloc();
    const std::size_t file_bytes = left_.size();
    guarded([&] {
      png_set_read_fn(png_, this, on_read);
      png_read_info(png_, info_);
    });
    const Shape shape{png_get_image_height(png_, info_), png_get_image_width(png_, info_), 4};
    const unsigned bits = png_get_bit_depth(png_, info_);
    require_plausible_picture(shape[1], shape[0], file_bytes,
                              best_compression * 8 / bits / png_get_channels(png_, info_));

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

Array read_png(const std::filesystem::path& path) {
  const std::string file = read_file(path);
  try {
    return PngReader(file).read();
  } catch (const InputError& error) {
    throw InputError(std::format("cannot load '{}' as a PNG: {}", path.string(), error.what()));
  }
}

}  // namespace app
