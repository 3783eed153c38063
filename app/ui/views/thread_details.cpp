#include <algorithm>
#include <format>

#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/views/thread_map.hpp"

namespace app::ui {
namespace {

void variables(const RecordedThread& thread, bool cuda) {
  const auto row = [&](const char* cuda_name, const char* glsl_name, const std::string& value) {
    const float start = ImGui::GetCursorPosX();
    muted(cuda ? cuda_name : glsl_name);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + em(12.7F));
    text(value);
  };
  row("gridDim", "gl_NumWorkGroups", axes_text(thread.grid_size));
  row("blockIdx", "gl_WorkGroupID", axes_text(thread.block));
  row("blockDim", "gl_WorkGroupSize", axes_text(thread.block_size));
  row("threadIdx", "gl_LocalInvocationID", axes_text(thread.thread));
  row("blockIdx * blockDim + threadIdx", "gl_GlobalInvocationID", axes_text(thread.position));
  row("local index", "gl_LocalInvocationIndex", id_text(thread.local_index));
  row("local index / warpSize", "gl_SubgroupID", id_text(thread.warp));
  row("%laneid", "gl_SubgroupInvocationID", id_text(thread.lane));
  row("%smid", "gl_SMIDNV", id_text(thread.sm));
  row("start order", "start order", id_text(thread.order));
}

/// Draws one row for each warp of the focused thread's block, with a cross on each lane that has no
/// thread.
void warp_rows(const Launch& launch, const MapView& view, bool cuda, float height) {
  const char* word = cuda ? "warp" : "subgroup";
  if (launch.warp_size == unknown_id)
    return hint("Subgroups are unknown: this device has none to report.");
  const std::span block = launch.block_of(launch.threads.at(view.focus));
  const std::size_t lanes = launch.warp_size;
  const std::size_t warps = std::ranges::max(block, {}, &ThreadRecord::warp).warp + std::size_t{1};
  std::vector<const RecordedThread*> lanes_in_block(warps * lanes);
  for (const RecordedThread& thread : block)
    lanes_in_block.at(thread.warp * lanes + thread.lane) = &thread;
  const auto idle = std::ranges::count(lanes_in_block, nullptr);
  muted(std::format("This block: {} {}{} of {}", warps, word, warps == 1 ? "" : "s", lanes));
  text(std::format("{} idle lane{}", idle, idle == 1 ? "" : "s"),
       idle == 0 ? colours::compute : colours::error);

  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const float across =
      std::min(ImGui::GetContentRegionAvail().x / static_cast<float>(lanes), em(1.1F));
  const float down = std::min((height - em(2.4F)) / static_cast<float>(warps), em(1.1F));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t place = 0; place < lanes_in_block.size(); ++place) {
    const std::size_t warp = place / lanes;
    const ImVec2 from{origin.x + across * static_cast<float>(place % lanes),
                      origin.y + em(0.2F) + down * static_cast<float>(warp)};
    const ImVec2 to{from.x + across - 1, from.y + std::max(down - 1, 1.0F)};
    const RecordedThread* thread = lanes_in_block[place];
    if (thread == nullptr) {
      const ImU32 red = ImGui::GetColorU32(colours::error);
      list.AddLine(from, {to.x - 1, to.y - 1}, red);
      list.AddLine({from.x, to.y - 1}, {to.x - 1, from.y}, red);
    } else {
      list.AddRectFilled(from, to,
                         thread->global_index == view.focus
                             ? IM_COL32_WHITE
                             : thread_colour(launch, *thread, view.colouring));
    }
  }
}

std::string linear(Size3 index, Size3 size) {
  return std::format("{} + {} × ({} + {} × {})", index.x, size.x, index.y, size.y, index.z);
}

}  // namespace

void thread_details(const Launch& launch, const MapView& view, bool cuda) {
  const RecordedThread& thread = launch.threads.at(view.focus);
  const float start = ImGui::GetCursorPosX();
  ImGui::BeginGroup();
  variables(thread, cuda);
  ImGui::EndGroup();
  const float height = ImGui::GetItemRectSize().y;
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + em(17.5F));
  ImGui::BeginGroup();
  warp_rows(launch, view, cuda, height);
  ImGui::EndGroup();

  ImGui::Dummy({0, em(0.2F)});
  muted(cuda ? "local = thread.x + blockDim.x × (thread.y + blockDim.y × thread.z)"
             : "local = id.x + size.x × (id.y + size.y × id.z)");
  text(std::format("    = {} = {}", linear(thread.thread, thread.block_size), thread.local_index));
  muted(cuda ? "global = (block.x + gridDim.x × (block.y + gridDim.y × block.z)) × threads + local"
             : "global = (group.x + groups.x × (group.y + groups.y × group.z)) × threads + local");
  text(std::format("    = ({}) × {} + {} = {}", linear(thread.block, thread.grid_size),
                   thread.block_size.volume(), thread.local_index, thread.global_index));
}

}  // namespace app::ui
