#pragma once

#include "data/input_file.hpp"

namespace app {

/// Reads a grey, colour or CMYK JPEG, upright, as height × width × 4 bytes. Throws an InputError
/// that names the file.
Array read_jpeg(const InputFile& input, const ShapeCheck& check_shape = {});

/// `pixels` is height × width × 4 bytes. JPEG has no alpha.
void write_jpeg(const std::filesystem::path& path, const Array& pixels);

struct JpegOptions {
  /// This goes from 1 to 100.
  int quality = 95;
  /// Stores one color for each 2 × 2 pixels, which is smaller and quicker but blurs colored text.
  bool subsampled = false;
};
/// This is a rectangle of RGBA pixels, whose rows begin `pitch` bytes apart.
struct PixelRows {
  const std::byte* first = nullptr;
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t pitch = 0;
};
/// Returns the bytes of a JPEG file.
std::string encode_jpeg(const PixelRows& pixels, JpegOptions options);

}  // namespace app
