#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <ostream>
#include <span>
#include <sstream>
#include <vector>

#include "data/png.hpp"
#include "support/files.hpp"

// libpng compresses only through zlib, which takes about four times as long as ISA-L.

namespace app {
namespace {

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

void write_chunk(std::ostream& file, std::string_view type, std::string_view data) {
  std::uint32_t checksum = 0;
  for (const std::string_view part : {type, data})
    checksum =
        crc32_gzip_refl(checksum, reinterpret_cast<const std::uint8_t*>(part.data()), part.size());
  file << big_endian(data.size()) << type << data << big_endian(checksum);
}

/// Stores each row as its difference from the row above, which is PNG's "Up" filter.
void write_pixels(std::ostream& file, const Array& pixels) {
  constexpr std::uint8_t up_filter = 2;
  const std::size_t height = pixels.shape.at(0);
  const std::size_t row_bytes = pixels.shape.at(1) * 4;
  std::vector<std::uint8_t> filtered(1 + row_bytes, up_filter);
  std::vector<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  std::string compressed(std::size_t{256} << 10, '\0');

  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 1;
  stream->level_buf = workspace.data();
  stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());

  const std::vector<std::uint8_t> zeros(row_bytes);
  std::span<const std::uint8_t> above = zeros;
  std::size_t rows_done = 0;
  std::uint32_t checksum = 1;
  const auto take_row = [&] {
    const auto row = pixels.as<std::uint8_t>().subspan(rows_done++ * row_bytes, row_bytes);
    std::ranges::transform(row, above, filtered.begin() + 1, std::minus<std::uint8_t>());
    above = row;
    checksum = isal_adler32(checksum, filtered.data(), filtered.size());
    stream->next_in = filtered.data();
    stream->avail_in = static_cast<std::uint32_t>(filtered.size());
  };

  // With no history, ISA-L's output depends on the address of `stream`, and so equal pictures would
  // give different files. The first pixel is therefore stored as it is, and becomes the history.
  constexpr std::uint32_t stored = 5;
  const std::string zlib_and_block_headers("\x78\x01\0\x05\0\xfa\xff", 7);
  take_row();
  write_chunk(file, "IDAT",
              zlib_and_block_headers + std::string(filtered.data(), filtered.data() + stored));
  if (isal_deflate_set_dict(stream.get(), filtered.data(), stored) != COMP_OK)
    throw std::runtime_error("a picture could not be compressed");
  stream->next_in += stored;
  stream->avail_in -= stored;

  while (stream->internal_state.state != ZSTATE_END) {
    stream->next_out = reinterpret_cast<std::uint8_t*>(compressed.data());
    stream->avail_out = static_cast<std::uint32_t>(compressed.size());
    while (stream->avail_out > 0 && stream->internal_state.state != ZSTATE_END) {
      if (stream->avail_in == 0 && rows_done < height) take_row();
      stream->end_of_stream = rows_done == height ? 1 : 0;
      if (isal_deflate(stream.get()) != COMP_OK)
        throw std::runtime_error("a picture could not be compressed");
    }
    write_chunk(file, "IDAT", {compressed.data(), compressed.size() - stream->avail_out});
  }
  write_chunk(file, "IDAT", big_endian(checksum));
}

void write_chunks(std::ostream& file, const Array& pixels) {
  using namespace std::string_literals;
  const std::string eight_bit_rgba = "\x08\x06\0\0\0"s;
  const std::string perceptual_intent = "\0"s;
  file << "\x89PNG\r\n\x1a\n";
  write_chunk(file, "IHDR",
              big_endian(pixels.shape.at(1)) + big_endian(pixels.shape.at(0)) + eight_bit_rgba);
  write_chunk(file, "sRGB", perceptual_intent);
  write_pixels(file, pixels);
  write_chunk(file, "IEND", "");
}

}  // namespace

void write_png(const std::filesystem::path& path, const Array& pixels) {
  write_file(path, [&](std::ostream& file) { write_chunks(file, pixels); });
}

std::string encode_png(const Array& pixels) {
  std::ostringstream file;
  file.exceptions(std::ios::badbit);
  write_chunks(file, pixels);
  return std::move(file).str();
}

}  // namespace app
