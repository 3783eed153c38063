#include "data/jpeg.hpp"

#include <turbojpeg.h>

#include <utility>

#include "data/orientation.hpp"
#include "data/picture_limits.hpp"
#include "support/files.hpp"

namespace app {
namespace {

using Codec = std::unique_ptr<void, decltype(&tjDestroy)>;

/// The inks are stored inverted, as Adobe's programs began to do and all others followed.
void cmyk_to_rgba(std::span<std::uint8_t> samples) {
  for (std::size_t pixel = 0; pixel < samples.size(); pixel += 4) {
    const unsigned lightness = std::exchange(samples[pixel + 3], 255);
    for (std::uint8_t& sample : samples.subspan(pixel, 3))
      sample = static_cast<std::uint8_t>((sample * lightness + 127) / 255);
  }
}

}  // namespace

Array read_jpeg(const InputFile& input, const ShapeCheck& check_shape) {
  // A block of 8x8 pixels takes at least one bit.
  constexpr double most_pixels_per_byte = 64 * 8;
  const Codec decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) throw std::bad_alloc();
  const auto check = [&](int result) {
    if (result != 0)
      throw InputError(std::format("it is truncated, damaged or of a rare kind: {}",
                                   tjGetErrorStr2(decoder.get())));
  };
  try {
    const std::string file = input.contents();
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    if (file.empty()) throw InputError("it is empty");
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check(tjDecompressHeader3(decoder.get(), bytes, file.size(), &width, &height, &subsampling,
                              &color_space));
    if (width < 1 || height < 1) throw InputError("it is truncated inside its header");
    const ArrayShape shape{static_cast<std::size_t>(height), static_cast<std::size_t>(width), 4};
    require_plausible_picture(shape[1], shape[0], file.size(), most_pixels_per_byte);
    const Orientation orientation(file);
    if (check_shape) check_shape(orientation.upright(shape));

    Array pixels(Scalar::u8, shape);
    const bool cmyk = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    // To libjpeg, a truncated file is only worth a warning.
    check(tjDecompress2(decoder.get(), bytes, file.size(), pixels.as<unsigned char>().data(), width,
                        0, height, cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_STOPONWARNING));
    if (cmyk) cmyk_to_rgba(pixels.as<std::uint8_t>());
    return orientation.upright(std::move(pixels));
  } catch (const InputError& error) {
    throw InputError(
        std::format("cannot load the JPEG '{}': {}", input.path().string(), error.what()));
  }
}

std::string encode_jpeg(const PixelRows& pixels, JpegOptions options) {
  const Codec encoder(tjInitCompress(), tjDestroy);
  if (!encoder) throw std::bad_alloc();
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int result =
      tjCompress2(encoder.get(), reinterpret_cast<const unsigned char*>(pixels.first),
                  static_cast<int>(pixels.width), static_cast<int>(pixels.pitch),
                  static_cast<int>(pixels.height), TJPF_RGBX, &bytes, &size,
                  options.subsampled ? TJSAMP_420 : TJSAMP_444, options.quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> encoded(bytes, tjFree);
  if (result != 0) {
    throw std::runtime_error(
        std::format("the picture cannot be made a JPEG: {}", tjGetErrorStr2(encoder.get())));
  }
  return {reinterpret_cast<const char*>(bytes), size};
}

void write_jpeg(const std::filesystem::path& path, const Array& pixels) {
  const std::size_t width = pixels.shape.at(1);
  const std::string bytes =
      encode_jpeg({pixels.bytes.data(), width, pixels.shape.at(0), 4 * width}, {});
  write_file(path, [&](std::ostream& file) { file << bytes; });
}

}  // namespace app
