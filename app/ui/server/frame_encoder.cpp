#include "ui/server/frame_encoder.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace app::ui {
namespace {

constexpr std::chrono::milliseconds time_to_rest(250);

/// Divides a region into cells, from its top left corner.
struct Grid {
  // These are multiples of JPEG's blocks, and of every quality's divisor.
  static constexpr std::size_t cell_width = 48;
  static constexpr std::size_t cell_height = 96;

  [[nodiscard]] std::size_t columns() const { return (bounds.width + cell_width - 1) / cell_width; }
  [[nodiscard]] std::size_t rows() const { return (bounds.height + cell_height - 1) / cell_height; }

  /// Returns the pixels of the cells from `first` to `last` in a row.
  [[nodiscard]] Region span(std::size_t row, std::size_t first, std::size_t last) const {
    const std::size_t x = first * cell_width;
    const std::size_t y = row * cell_height;
    return {bounds.x + x, bounds.y + y, std::min((last + 1) * cell_width, bounds.width) - x,
            std::min(cell_height, bounds.height - y)};
  }

  /// Returns the index of a span's first cell.
  [[nodiscard]] std::size_t index_of(const Region& span) const {
    return (span.y - bounds.y) / cell_height * columns() + (span.x - bounds.x) / cell_width;
  }

  /// Returns a span for each row that has changed, or for every row if `before` is null.
  [[nodiscard]] std::vector<Region> changes(const WindowFrame* before,
                                            const WindowFrame& after) const {
    std::vector<Region> spans;
    for (std::size_t row = 0; row < rows(); ++row) {
      const auto changed = [&](std::size_t column) {
        return before == nullptr || differ(*before, after, span(row, column, column));
      };
      std::size_t first = 0;
      while (first < columns() && !changed(first)) ++first;
      if (first == columns()) continue;
      std::size_t last = columns() - 1;
      while (last > first && !changed(last)) --last;
      spans.push_back(span(row, first, last));
    }
    return spans;
  }

  Region bounds;
};

/// Returns what lies above, left of, right of and below the picture.
std::array<Region, 4> panels_of(const WindowFrame& frame) {
  const Region& picture = frame.picture;
  const std::size_t right = picture.x + picture.width;
  const std::size_t bottom = picture.y + picture.height;
  return {{{0, 0, frame.width(), picture.y},
           {0, picture.y, picture.x, picture.height},
           {right, picture.y, frame.width() - right, picture.height},
           {0, bottom, frame.width(), frame.height() - bottom}}};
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

void append(std::vector<Patch>& patches, std::vector<Patch> more) {
  std::ranges::move(more, std::back_inserter(patches));
}

}  // namespace

std::vector<Patch> FrameEncoder::encode(SharedFrame frame, std::size_t allowed,
                                        Clock::time_point now) {
  SharedFrame before = std::exchange(frame_, std::move(frame));
  if (!before || before->pixels.shape != frame_->pixels.shape ||
      before->picture != frame_->picture) {
    before = panels_ = nullptr;
    const Grid grid{frame_->picture};
    cells_.assign(grid.columns() * grid.rows(), std::nullopt);
  }
  const std::size_t panels_share = allowed / 4;
  std::vector<Patch> patches;
  if (before != frame_) patches = encode_picture(before.get(), allowed - panels_share, now);
  const bool moves = !patches.empty();

  // On a slow link the panels skip frames, and so stay sharp without holding the picture up.
  panels_debt_ -= std::min(panels_debt_, panels_share);
  if (panels_ != frame_ && (!panels_ || !moves || panels_debt_ == 0)) {
    std::vector<Patch> panels = encode_panels();
    panels_debt_ = std::min(bytes_of(panels), 2 * allowed);
    append(patches, std::move(panels));
  }

  // Exact patches take what room is left, and more once nothing moves.
  const std::size_t room = moves ? allowed : 3 * allowed;
  append(patches, encode_rested(room - std::min(room, bytes_of(patches)), now));
  return patches;
}

std::optional<FrameEncoder::Clock::time_point> FrameEncoder::due(const SharedFrame& frame) const {
  if (frame != frame_ || frame != panels_) return Clock::time_point{};
  std::optional<Clock::time_point> first;
  for (const auto& cell : cells_) {
    if (cell && (!first || *cell < *first)) first = cell;
  }
  return first;
}

std::vector<Patch> FrameEncoder::encode_picture(const WindowFrame* before, std::size_t allowed,
                                                Clock::time_point now) {
  const std::vector<Region> spans = Grid{frame_->picture}.changes(before, *frame_);
  if (spans.empty()) return {};

  // A small change, such as a tooltip, is seldom larger as PNG.
  std::size_t area = 0;
  for (const Region& span : spans) area += span.width * span.height;
  if (area <= frame_->picture.width * frame_->picture.height / 8) {
    std::vector<Patch> patches = png_patches(*frame_, spans);
    if (bytes_of(patches) <= allowed) {
      mark(spans, std::nullopt);
      return patches;
    }
  }

  std::vector<Patch> patches =
      jpeg_patches(*frame_, stacked(spans, 2 * Grid::cell_height * quality().divisor), quality());
  mark(spans, now + time_to_rest);
  quality_.adjust(bytes_of(patches), allowed, now);
  return patches;
}

std::vector<Patch> FrameEncoder::encode_panels() {
  const SharedFrame before = std::exchange(panels_, frame_);
  std::vector<Region> spans;
  for (const Region& panel : panels_of(*frame_))
    std::ranges::copy(Grid{panel}.changes(before.get(), *frame_), std::back_inserter(spans));
  return png_patches(*frame_, spans);
}

std::vector<Patch> FrameEncoder::encode_rested(std::size_t allowed, Clock::time_point now) {
  constexpr std::size_t bytes_per_pixel = 2;  // A photograph takes about this.
  std::size_t cells_left = 1 + allowed / (bytes_per_pixel * Grid::cell_width * Grid::cell_height);
  const Grid grid{frame_->picture};
  const std::size_t columns = grid.columns();
  const auto rests = [&](std::size_t cell) {
    return cells_[cell].value_or(Clock::time_point::max()) <= now;
  };
  std::vector<Region> spans;
  for (std::size_t cell = 0; cell < cells_.size() && cells_left > 0; ++cell) {
    if (!rests(cell)) continue;
    const std::size_t first = cell;
    while (--cells_left > 0 && (cell + 1) % columns != 0 && rests(cell + 1)) ++cell;
    spans.push_back(grid.span(cell / columns, first % columns, cell % columns));
  }
  mark(spans, std::nullopt);
  return png_patches(*frame_, spans);
}

void FrameEncoder::mark(const std::vector<Region>& spans,
                        std::optional<Clock::time_point> rests_at) {
  for (const Region& span : spans)
    std::fill_n(&cells_[Grid{frame_->picture}.index_of(span)], Grid{span}.columns(), rests_at);
}

}  // namespace app::ui
