#include "ui/server/frame_encoder.hpp"

#include <algorithm>
#include <cstring>

#include "data/jpeg.hpp"
#include "data/png.hpp"
#include "support/parallel.hpp"

namespace app::ui {
namespace {

// These are multiples of JPEG's blocks, and of every quality's divisor.
constexpr std::size_t cell_width = 48;
constexpr std::size_t cell_height = 96;
constexpr std::chrono::milliseconds time_to_rest(250);

std::size_t divide_up(std::size_t size, std::size_t part) { return (size + part - 1) / part; }

PixelRows rows_of(const Array& frame, const Region& region) {
  const std::size_t pitch = 4 * frame.shape[1];
  return {frame.bytes.data() + region.y * pitch + 4 * region.x, region.width, region.height, pitch};
}

bool differ(const PixelRows& one, const PixelRows& other) {
  for (std::size_t y = 0; y < one.height; ++y) {
    if (std::memcmp(one.first + y * one.pitch, other.first + y * other.pitch, 4 * one.width) != 0)
      return true;
  }
  return false;
}

/// Each pixel of the result is the mean of a square, which is cut short at the edges.
Array shrunk(const PixelRows& from, std::size_t divisor) {
  const std::size_t width = divide_up(from.width, divisor);
  Array to(Scalar::u8, {divide_up(from.height, divisor), width, 4});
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

/// Joins regions that lie exactly above each other, since every file has a header to send.
std::vector<Region> stacked(const std::vector<Region>& regions, std::size_t most_height) {
  std::vector<Region> stacks;
  for (const Region& next : regions) {
    Region* last = stacks.empty() ? nullptr : &stacks.back();
    if (last != nullptr && last->x == next.x && last->width == next.width &&
        last->y + last->height == next.y && last->height + next.height <= most_height) {
      last->height += next.height;
    } else {
      stacks.push_back(next);
    }
  }
  return stacks;
}

}  // namespace

std::size_t bytes_of(const std::vector<Patch>& patches) {
  std::size_t bytes = 0;
  for (const Patch& patch : patches) bytes += patch.file.size();
  return bytes;
}

std::vector<Patch> FrameEncoder::encode_changes(WindowFrame frame, std::size_t allowed,
                                                Clock::time_point now) {
  WindowFrame before = std::exchange(frame_, std::move(frame));
  if (!before || before->shape != frame_->shape) {
    before = nullptr;
    columns_ = divide_up(frame_->shape[1], cell_width);
    cells_.assign(columns_ * divide_up(frame_->shape[0], cell_height), std::nullopt);
  }
  const std::vector<Region> regions = changed_regions(before.get());

  // A small change, such as a button under the pointer, is seldom larger as PNG.
  std::size_t area = 0;
  for (const Region& region : regions) area += region.width * region.height;
  if (area <= frame_->shape[0] * frame_->shape[1] / 8) {
    std::vector<Patch> patches = encode(*frame_, regions, to_png);
    if (bytes_of(patches) <= allowed) {
      mark(regions, std::nullopt);
      return patches;
    }
  }

  std::vector<Patch> patches =
      encode(*frame_, stacked(regions, 2 * cell_height * quality().divisor),
             [&](const PixelRows& pixels) { return to_jpeg(pixels, quality()); });
  mark(regions, now + time_to_rest);
  quality_.adjust(bytes_of(patches), allowed, now);
  return patches;
}

std::vector<Patch> FrameEncoder::encode_rested(std::size_t allowed, Clock::time_point now) {
  constexpr std::size_t cell_bytes =
      2 * cell_width * cell_height;  // A photograph takes about this.
  std::size_t cells_left = 1 + allowed / cell_bytes;
  const auto rests = [&](std::size_t cell) { return cells_[cell] && *cells_[cell] <= now; };
  std::vector<Region> regions;
  for (std::size_t cell = 0; cell < cells_.size() && cells_left > 0; ++cell) {
    if (!rests(cell)) continue;
    const std::size_t first = cell;
    while (--cells_left > 0 && (cell + 1) % columns_ != 0 && rests(cell + 1)) ++cell;
    regions.push_back(region_of(cell / columns_, first % columns_, cell % columns_));
  }
  mark(regions, std::nullopt);
  return encode(*frame_, regions, to_png);
}

std::optional<FrameEncoder::Clock::time_point> FrameEncoder::rests_at() const {
  std::optional<Clock::time_point> first;
  for (const auto& cell : cells_) {
    if (cell && (!first || *cell < *first)) first = cell;
  }
  return first;
}

std::vector<Region> FrameEncoder::changed_regions(const Array* before) const {
  std::vector<Region> regions;
  for (std::size_t row = 0; row < cells_.size() / columns_; ++row) {
    const auto changed = [&](std::size_t column) {
      const Region cell = region_of(row, column, column);
      return before == nullptr || differ(rows_of(*before, cell), rows_of(*frame_, cell));
    };
    std::size_t first = 0;
    while (first < columns_ && !changed(first)) ++first;
    if (first == columns_) continue;
    std::size_t last = columns_ - 1;
    while (last > first && !changed(last)) --last;
    regions.push_back(region_of(row, first, last));
  }
  return regions;
}

Region FrameEncoder::region_of(std::size_t row, std::size_t first, std::size_t last) const {
  const std::size_t x = first * cell_width;
  const std::size_t y = row * cell_height;
  return {x, y, std::min((last + 1) * cell_width, frame_->shape[1]) - x,
          std::min(cell_height, frame_->shape[0] - y)};
}

void FrameEncoder::mark(const std::vector<Region>& regions,
                        std::optional<Clock::time_point> rests_at) {
  for (const Region& region : regions) {
    std::fill_n(&cells_[region.y / cell_height * columns_ + region.x / cell_width],
                divide_up(region.width, cell_width), rests_at);
  }
}

}  // namespace app::ui
