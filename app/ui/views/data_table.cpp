#include <algorithm>
#include <format>

#include "ui/panels/control_map.hpp"
#include "ui/panels/theme.hpp"
#include "ui/views/data_widgets.hpp"

namespace app::ui {
namespace {

constexpr unsigned most_lines_in_cell = 4;

/// With one axis, a row is an element and a column is a channel. Otherwise a cell is an element.
bool has_one_axis(const Series& series) { return series.size.y == 1 && series.size.z == 1; }

std::array<unsigned, 2> columns_and_rows(const Series& series) {
  if (has_one_axis(series)) return {series.channels, series.size.x};
  return {series.size.x, series.size.y};
}

/// Returns the number if it is among those that were read.
std::optional<double> number_at(const NumberTable::Contents& contents, std::size_t element,
                                unsigned channel) {
  const Series& series = contents.series;
  const Region* region = contents.region;
  if (region == nullptr || region->series.resource != series.resource) return std::nullopt;
  // Places before the region wrap around to large numbers.
  const std::size_t column = element % series.size.x - region->first_element % series.size.x;
  const std::size_t row = element / series.size.x - region->first_element / series.size.x;
  const unsigned index = series.first_channel + channel - region->series.first_channel;
  if (column >= region->columns || row >= region->rows || index >= region->series.channels)
    return std::nullopt;
  return contents.numbers[(row * region->columns + column) * region->series.channels + index];
}

ImU32 tint(const NumberTable::Contents& contents, double value) {
  if (!std::isfinite(value)) return ImGui::GetColorU32(ImGui::GetColorU32(colours::error), 0.55F);
  const Statistics* range = contents.statistics;
  if (range == nullptr || !(range->max > range->min)) return 0;
  const double place = (value / 2 - range->min / 2) / (range->max / 2 - range->min / 2);
  const glm::vec3 color =
      draws::map_color(contents.style.color_map, std::clamp(static_cast<float>(place), 0.0F, 1.0F));
  return ImGui::GetColorU32({color.x, color.y, color.z, 0.38F});
}

void write_right_aligned(const std::string& words, ImVec2 right_top, ImGuiCol color) {
  const ImVec2 start(right_top.x - em(0.45F) - ImGui::CalcTextSize(words.c_str()).x,
                     right_top.y + em(0.15F));
  ImGui::GetWindowDrawList()->AddText(start, ImGui::GetColorU32(color), words.c_str());
}

/// ImGui scrolls by pixels in a float, which cannot tell the rows of a large buffer apart.
void scroll_bar(bool vertical, ImVec2 corner, ImVec2 size, int& first, int last) {
  if (last == 0) return;
  ImGui::SetCursorScreenPos(corner);
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, em(1.5F));
  if (vertical) {
    ImGui::VSliderInt("##rows", size, &first, last, 0, "", ImGuiSliderFlags_NoInput);
  } else {
    ImGui::PushFont(nullptr, 1);
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, (size.y - ImGui::GetFontSize()) / 2);
    ImGui::SetNextItemWidth(size.x);
    ImGui::SliderInt("##columns", &first, 0, last, "", ImGuiSliderFlags_NoInput);
    ImGui::PopStyleVar();
    ImGui::PopFont();
  }
  ImGui::PopStyleVar();
}

}  // namespace

void NumberTable::scroll_to(const Series& series, std::size_t element) {
  const auto x = static_cast<int>(element % series.size.x);
  const auto y = static_cast<int>(element / series.size.x % series.size.y);
  corner_ = has_one_axis(series) ? std::array{0, x - 2} : std::array{x - 2, y - 2};
}

NumberTable::Result NumberTable::draw(const Contents& contents, ImVec2 size) {
  const Series& series = contents.series;
  const bool one_axis = has_one_axis(series);
  const auto [all_columns, all_rows] = columns_and_rows(series);
  const unsigned lines = one_axis ? 1 : std::min(series.channels, most_lines_in_cell);
  const float line = std::floor(em(1.25F));
  const float bar = std::floor(em(0.7F));
  const float gutter = ImGui::CalcTextSize(std::to_string(all_rows).c_str()).x + em(1);
  const ImVec2 room(size.x - gutter - bar - 2, size.y - line - bar - 2);
  const auto fitting = [](float length, float each, unsigned most) {
    return std::clamp(static_cast<unsigned>(std::max(length / each, 0.0F)), 1U, most);
  };
  // These are in the order of Scalar.
  constexpr std::array ems{2.4F, 6.6F, 6.9F, 6.0F, 5.8F, 11.5F};
  const float narrowest =
      std::max(em(ems.at(static_cast<std::size_t>(series.scalar))),
               ImGui::CalcTextSize(std::to_string(all_columns).c_str()).x + em(1));
  const unsigned columns = fitting(room.x, narrowest, std::min(all_columns, 256U));
  const unsigned most_rows = DataReader::most_numbers * 3 / 4 / (columns * lines);
  const ImVec2 cell(std::floor(std::min(room.x / static_cast<float>(columns), 1.6F * narrowest)),
                    line * static_cast<float>(lines) + (lines > 1 ? 3.0F : 0.0F));
  const unsigned rows = fitting(room.y, cell.y, std::min(all_rows, most_rows));

  const ImVec2 origin = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("numbers", {std::max(size.x - bar, 1.0F), std::max(size.y - bar, 1.0F)});
  Result result{.clicked = ImGui::IsItemClicked()};
  const bool hovered = ImGui::IsItemHovered();
  const ImGuiIO& io = ImGui::GetIO();
  const std::array wheel{io.KeyShift ? io.MouseWheel : io.MouseWheelH,
                         io.KeyShift ? 0 : 3 * io.MouseWheel};
  const std::array last{static_cast<int>(all_columns - columns), static_cast<int>(all_rows - rows)};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    float turned = 0;
    if (hovered)
      unused_wheel_.at(axis) = std::modf(unused_wheel_.at(axis) + wheel.at(axis), &turned);
    corner_.at(axis) = static_cast<int>(
        std::clamp<double>(corner_.at(axis) - static_cast<double>(turned), 0, last.at(axis)));
  }
  const auto left = static_cast<unsigned>(corner_[0]);
  const auto top = static_cast<unsigned>(corner_[1]);
  const auto element_at = [&](std::size_t column, std::size_t row) {
    return one_axis
               ? row
               : column + series.size.x * (row + std::size_t{series.size.y} * contents.style.slice);
  };
  result.visible = one_axis ? Region{series.part(left, columns), top, rows}
                            : Region{series.part(0, lines), element_at(left, top), columns, rows};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (unsigned index = 0; index < columns * rows; ++index) {
    const unsigned column = left + index % columns;
    const unsigned row = top + index / columns;
    const ImVec2 from(origin.x + gutter + cell.x * static_cast<float>(column - left),
                      origin.y + line + cell.y * static_cast<float>(row - top));
    const ImVec2 to(from.x + cell.x - 1, from.y + cell.y - 1);
    if (row == top) {
      write_right_aligned(!one_axis             ? std::to_string(column)
                          : series.channels > 1 ? series.channel_names[column]
                                                : "value",
                          {to.x, origin.y}, ImGuiCol_TextDisabled);
    }
    if (column == left) write_right_aligned(std::to_string(row), from, ImGuiCol_TextDisabled);
    const std::size_t element = element_at(column, row);
    for (unsigned channel = 0; channel < lines; ++channel) {
      const auto value = number_at(contents, element, one_axis ? column : channel);
      if (!value) continue;
      const float y = from.y + line * static_cast<float>(channel);
      list.AddRectFilled({from.x, y}, {to.x, std::min(y + line, to.y)}, tint(contents, *value));
      write_right_aligned(series.exact_text(*value), {to.x, y}, ImGuiCol_Text);
    }
    if (hovered && ImGui::IsMouseHoveringRect(from, {to.x + 1, to.y + 1})) result.hovered = element;
    if (element == contents.marked || element == result.hovered)
      list.AddRect(
          from, to,
          ImGui::GetColorU32(element == contents.marked ? colours::hand_over : colours::accent));
  }
  scroll_bar(true, {origin.x + size.x - bar, origin.y + line}, {bar, std::max(room.y, 1.0F)},
             corner_[1], last[1]);
  scroll_bar(false, {origin.x + gutter, origin.y + size.y - bar}, {room.x, bar}, corner_[0],
             last[0]);
  ImGui::SetCursorScreenPos({origin.x + gutter, origin.y + line});
  ImGui::Dummy(cell);
  name_control("first cell");
  ImGui::SetCursorScreenPos(origin);
  ImGui::Dummy(size);
  return result;
}

}  // namespace app::ui
