// libpng compresses on one core, which takes seconds for a large picture. Here each strip of rows
// is compressed on its own, and ends on a whole byte, so that the strips join into one zlib stream.

#include <zlib.h>

#include <algorithm>
#include <cstdint>

#include "data/png.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"

namespace app {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t pixel_bytes = 4;
constexpr std::size_t strip_bytes = std::size_t{256} << 10;

struct Strip {
  std::string chunk;
  uLong checksum = 0;
  std::size_t filtered_bytes = 0;
};

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string chunk(std::string_view type, std::string_view data) {
  const std::string checked = std::string(type).append(data);
  return big_endian(data.size()) + checked +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

/// PNG's filter 1: each byte less the one of the pixel to its left.
std::vector<Bytef> filter(std::span<const Bytef> rows, std::size_t row_bytes) {
  std::vector<Bytef> filtered(rows.size() + rows.size() / row_bytes);
  Bytef* next = filtered.data();
  for (std::size_t start = 0; start < rows.size(); start += row_bytes) {
    const Bytef* const row = &rows[start];
    *next++ = 1;
    next = std::copy_n(row, pixel_bytes, next);
    next = std::transform(row + pixel_bytes, row + row_bytes, row, next, std::minus<Bytef>());
  }
  return filtered;
}

Strip compress_strip(std::vector<Bytef> filtered, bool last) {
  z_stream stream{};
  constexpr int without_wrapper = -MAX_WBITS;
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, without_wrapper, 8, Z_RLE) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  constexpr std::size_t flush_bytes = 16;
  std::string compressed(deflateBound(&stream, filtered.size()) + flush_bytes, '\0');
  stream.next_in = filtered.data();
  stream.avail_in = static_cast<uInt>(filtered.size());
  stream.next_out = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_out = static_cast<uInt>(compressed.size());
  if (deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH) != (last ? Z_STREAM_END : Z_OK) ||
      stream.avail_out == 0)
    throw std::runtime_error("zlib could not compress a picture");
  compressed.resize(stream.total_out);
  return {chunk("IDAT", compressed), adler32_z(1, filtered.data(), filtered.size()),
          filtered.size()};
}

}  // namespace

void write_png(const std::filesystem::path& path, const Array& pixels) {
  const std::size_t height = pixels.shape.at(0);
  const std::size_t width = pixels.shape.at(1);
  const std::size_t row_bytes = width * pixel_bytes;
  const std::size_t rows = std::max<std::size_t>(strip_bytes / row_bytes, 1);
  std::vector<Strip> strips((height + rows - 1) / rows);
  in_parallel(strips.size(), [&](std::size_t i) {
    const std::span own = pixels.as<Bytef>().subspan(i * rows * row_bytes,
                                                     std::min(rows, height - i * rows) * row_bytes);
    strips[i] = compress_strip(filter(own, row_bytes), i + 1 == strips.size());
  });

  write_file(path, [&](std::ostream& file) {
    constexpr std::string_view eight_bit_rgba = "\x08\x06\0\0\0"sv;
    constexpr std::string_view zlib_header = "\x78\x01";
    file << "\x89PNG\r\n\x1a\n"
         << chunk("IHDR", (big_endian(width) + big_endian(height)).append(eight_bit_rgba))
         << chunk("sRGB", "\0"sv) << chunk("IDAT", zlib_header);
    uLong checksum = 1;
    for (const Strip& strip : strips) {
      file << strip.chunk;
      checksum =
          adler32_combine(checksum, strip.checksum, static_cast<z_off_t>(strip.filtered_bytes));
    }
    file << chunk("IDAT", big_endian(checksum)) << chunk("IEND", "");
  });
}

}  // namespace app
