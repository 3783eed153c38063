#include "ui/server/patch.hpp"

#include <algorithm>
#include <cstring>

#include "data/jpeg.hpp"
#include "data/png.hpp"
#include "support/parallel.hpp"

namespace app::ui {
namespace {

PixelRows rows_of(const Array& frame, const Region& region) {
  const std::size_t pitch = 4 * frame.shape[1];
  return {frame.bytes.data() + region.y * pitch + 4 * region.x, region.width, region.height, pitch};
}

/// Each pixel of the result is the mean of a square, which is cut short at the edges.
Array shrunk(const PixelRows& from, std::size_t divisor) {
  const std::size_t width = (from.width + divisor - 1) / divisor;
  Array to(Scalar::u8, {(from.height + divisor - 1) / divisor, width, 4});
  std::byte* out = to.bytes.data();
  // A pixel's channels are summed together, in 16 bits each of one word.
  constexpr std::uint64_t channels = 0x00ff00ff00ff00ff;
  std::vector<std::uint64_t> sums(from.width);
  for (std::size_t top = 0; top < from.height; top += divisor) {
    const std::size_t rows = std::min(divisor, from.height - top);
    std::ranges::fill(sums, 0);
    for (std::size_t y = top; y < top + rows; ++y) {
      const std::byte* row = from.first + y * from.pitch;
      for (std::size_t x = 0; x < from.width; ++x) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, row + 4 * x, 4);
        sums[x] += (pixel | std::uint64_t{pixel} << 24) & channels;
      }
    }
    for (std::size_t left = 0; left < from.width; left += divisor, out += 4) {
      const std::size_t columns = std::min(divisor, from.width - left);
      std::uint64_t sum = 0;
      for (std::size_t x = left; x < left + columns; ++x) sum += sums[x];
      const float share = 1 / static_cast<float>(rows * columns);
      const auto mean = [&](unsigned shift) {
        return static_cast<std::byte>(static_cast<float>((sum >> shift) & 0xffff) * share + 0.25F);
      };
      out[0] = mean(0);
      out[1] = mean(32);
      out[2] = mean(16);
    }
  }
  return to;
}

std::string to_jpeg(const PixelRows& pixels, const Quality& quality) {
  const JpegOptions options{quality.jpeg_quality, true};
  if (quality.divisor == 1) return encode_jpeg(pixels, options);
  const Array small = shrunk(pixels, quality.divisor);
  return encode_jpeg(rows_of(small, {0, 0, small.shape[1], small.shape[0]}), options);
}

/// A window is opaque, whatever blending has left in its alpha channel.
std::string to_png(const PixelRows& pixels) {
  Array opaque(Scalar::u8, {pixels.height, pixels.width, 4});
  for (std::size_t y = 0; y < pixels.height; ++y)
    std::memcpy(&opaque.bytes[4 * y * pixels.width], pixels.first + y * pixels.pitch,
                4 * pixels.width);
  for (std::size_t alpha = 3; alpha < opaque.bytes.size(); alpha += 4)
    opaque.bytes[alpha] = std::byte{255};
  return encode_png(opaque);
}

std::vector<Patch> encode(const Array& frame, const std::vector<Region>& regions,
                          const std::function<std::string(const PixelRows&)>& to_file) {
  std::vector<Patch> patches(regions.size());
  in_parallel(regions.size(), [&](std::size_t i) {
    patches[i] = {regions[i], to_file(rows_of(frame, regions[i]))};
  });
  return patches;
}

}  // namespace

std::size_t bytes_of(const std::vector<Patch>& patches) {
  std::size_t bytes = 0;
  for (const Patch& patch : patches) bytes += patch.file.size();
  return bytes;
}

bool differ(const WindowFrame& one, const WindowFrame& other, const Region& region) {
  const PixelRows these = rows_of(one.pixels, region);
  const PixelRows those = rows_of(other.pixels, region);
  for (std::size_t start = 0; start < region.height * these.pitch; start += these.pitch) {
    if (std::memcmp(these.first + start, those.first + start, 4 * region.width) != 0) return true;
  }
  return false;
}

std::vector<Patch> png_patches(const WindowFrame& frame, const std::vector<Region>& regions) {
  return encode(frame.pixels, regions, to_png);
}

std::vector<Patch> jpeg_patches(const WindowFrame& frame, const std::vector<Region>& regions,
                                const Quality& quality) {
  return encode(frame.pixels, regions,
                [&](const PixelRows& pixels) { return to_jpeg(pixels, quality); });
}

}  // namespace app::ui
