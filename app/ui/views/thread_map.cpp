#include "ui/views/thread_map.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "tools/inspect/palette.hpp"
#include "ui/panels/theme.hpp"

namespace app::ui {
namespace {

constexpr float most_zoom = 200;

ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

/// Places blocks and threads, in cells. A grid or block of one row is wrapped, to fill the map.
struct Layout {
  Layout(const LaunchShape& shape, glm::vec2 room) : grid(shape.grid), block(shape.block) {
    threads_across = block.y == 1 ? std::min(block.x, 32U) : block.x;
    block_cells = {threads_across, divide_up(block.x * block.y, threads_across)};
    gap = std::clamp(0.08F * std::max(block_cells.x, block_cells.y), 0.25F, 1.0F);
    const glm::vec2 pitch = block_cells + gap;
    const float fitting =
        std::sqrt(static_cast<float>(grid.x) * room.x * pitch.y / (room.y * pitch.x));
    blocks_across =
        grid.y == 1 ? std::clamp(static_cast<unsigned>(std::round(fitting)), 1U, grid.x) : grid.x;
    cells = glm::vec2(blocks_across, divide_up(grid.x * grid.y, blocks_across)) * pitch - gap;
  }

  [[nodiscard]] glm::vec2 corner_of(const ThreadRecord& thread) const {
    const auto wrap = [](unsigned index, unsigned across) {
      const unsigned row = index / across;
      return glm::vec2(index % across, row);
    };
    return wrap(thread.block.x + grid.x * thread.block.y, blocks_across) * (block_cells + gap) +
           wrap(thread.thread.x + block.x * thread.thread.y, threads_across);
  }

  Size3 grid;
  Size3 block;
  unsigned threads_across;
  unsigned blocks_across;
  float gap;
  glm::vec2 block_cells;
  glm::vec2 cells;
};

/// Returns how many threads each warp of the block has.
std::vector<unsigned> warp_sizes(std::span<const RecordedThread> block) {
  std::vector<unsigned> sizes(block.size());
  for (const RecordedThread& thread : block) {
    if (thread.warp < sizes.size()) ++sizes[thread.warp];
  }
  return sizes;
}

void draw_cell(glm::vec2 corner, float side, ImU32 colour, std::uint32_t number, bool partial) {
  constexpr ImU32 ink = IM_COL32(12, 14, 20, 225);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 from = glm::floor(corner);
  const glm::vec2 to = glm::max(glm::floor(corner + side) - (side >= 5 ? 1.0F : 0.0F), from + 1.0F);
  list.AddRectFilled(to_imgui(from), to_imgui(to), colour);
  if (partial && side >= 4)
    list.AddTriangleFilled({to.x, to.y - 0.4F * side}, to_imgui(to), {to.x - 0.4F * side, to.y},
                           ink);
  if (side < em(1.05F)) return;
  const std::string label = id_text(number, "?");
  const float height = side < em(1.8F) ? em(0.7F) : em(0.9F);
  const ImVec2 size = ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, 0, label.c_str());
  if (size.x > side - 2) return;
  const ImVec4 shade = ImGui::ColorConvertU32ToFloat4(colour);
  list.AddText(ImGui::GetFont(), height, to_imgui((from + to - glm::vec2(size.x, size.y)) / 2.0F),
               shade.x + 2 * shade.y > 1.15F ? ink : IM_COL32(235, 238, 245, 225), label.c_str());
}

}  // namespace

std::uint32_t shown_number(const RecordedThread& thread, Colouring colouring) {
  const auto block = static_cast<std::uint32_t>(thread.global_index / thread.block_size.volume());
  return std::array{block, thread.warp, thread.lane, thread.sm, thread.order}.at(
      static_cast<std::size_t>(colouring));
}

ImU32 thread_colour(const Launch& launch, const RecordedThread& thread, Colouring colouring) {
  const std::uint32_t number = shown_number(thread, colouring);
  if (number == unknown_id) return IM_COL32(62, 68, 84, 255);
  const auto along = [&](std::size_t count) {
    return heat_colour(0.2F + 0.8F * static_cast<float>(number) / static_cast<float>(count));
  };
  const Rgba colour = colouring == Colouring::lane    ? along(launch.warp_size)
                      : colouring == Colouring::order ? along(launch.threads.size())
                                                      : distinct_colour(number);
  return IM_COL32(colour.r, colour.g, colour.b, 255);
}

void thread_map(const Launch& launch, MapView& view, ImVec2 size) {
  const glm::vec2 room = glm::max(glm::vec2(size.x, size.y), em(2));
  const glm::vec2 origin(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y);
  ImGui::InvisibleButton("map", to_imgui(room));
  const Layout layout(launch.shape, room);
  const glm::vec2 fit = (room - em(0.8F)) / layout.cells;
  const auto cell_side = [&] { return view.zoom * std::min({fit.x, fit.y, em(4)}); };

  const ImGuiIO& io = ImGui::GetIO();
  const bool hovered = ImGui::IsItemHovered();
  const glm::vec2 mouse(io.MousePos.x, io.MousePos.y);
  const glm::vec2 middle = origin + room / 2.0F;
  if (hovered && io.MouseWheel != 0) {
    const glm::vec2 pointed = view.pan + (mouse - middle) / cell_side();
    view.zoom = std::clamp(view.zoom * std::pow(1.25F, io.MouseWheel), 1.0F, most_zoom);
    view.pan = pointed - (mouse - middle) / cell_side();
  }
  const float side = cell_side();
  if (ImGui::IsItemActive()) view.pan -= glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / side;
  const glm::vec2 reach = layout.cells * (0.5F - 0.5F / view.zoom);
  view.pan = glm::clamp(view.pan, -reach, reach);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(origin), to_imgui(origin + room),
                     ImGui::GetColorU32(ImGuiCol_ScrollbarBg), em(0.35F));
  list.PushClipRect(to_imgui(origin), to_imgui(origin + room), true);
  const auto place = [&](const ThreadRecord& thread) {
    return middle + (layout.corner_of(thread) - layout.cells / 2.0F - view.pan) * side;
  };
  const auto overlaps = [&](glm::vec2 corner, glm::vec2 from, glm::vec2 to) {
    return corner.x + side > from.x && corner.y + side > from.y && corner.x <= to.x &&
           corner.y <= to.y;
  };
  const auto slice = static_cast<unsigned>(view.slice);
  for (std::size_t first = 0; first < launch.threads.size(); first += launch.shape.block.volume()) {
    const std::span block = launch.block_of(launch.threads[first]);
    if (block.front().position.z > slice || block.back().position.z < slice) continue;
    const std::vector<unsigned> sizes = warp_sizes(block);
    for (const RecordedThread& thread : block) {
      const glm::vec2 corner = place(thread);
      if (thread.position.z != slice || !overlaps(corner, origin, origin + room)) continue;
      draw_cell(corner, side, thread_colour(launch, thread, view.colouring),
                shown_number(thread, view.colouring),
                thread.warp < sizes.size() && sizes[thread.warp] < launch.warp_size);
      if (hovered && overlaps(corner, mouse, mouse)) view.focus = thread.global_index;
    }
  }
  if (const RecordedThread& focus = launch.threads.at(view.focus); focus.position.z == slice) {
    const glm::vec2 corner = glm::floor(place(focus));
    list.AddRect(to_imgui(corner - 2.0F), to_imgui(corner + side + 1.0F), IM_COL32_WHITE, 0, 0, 2);
  }
  list.PopClipRect();
}

}  // namespace app::ui
