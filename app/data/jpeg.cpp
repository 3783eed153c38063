#include "data/jpeg.hpp"

#include <turbojpeg.h>

#include <memory>

#include "data/picture_limits.hpp"
#include "support/files.hpp"

namespace app {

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
    return pixels;
  } catch (const InputError& error) {
    throw InputError(std::format("cannot load '{}' as a JPEG: {}", path.string(), error.what()));
  }
}

}  // namespace app
