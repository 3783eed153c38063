#include "ui/views/tool.hpp"

#include "tools/inspect/palette.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {

void backend_combo(const char* id, const BackendInfo*& backend_info, const Controls& controls,
                   const ImVec4& colour) {
  ImGui::SetNextItemWidth(em(9.2F));
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  const bool open = ImGui::BeginCombo(id, backend_info->name.c_str());
  ImGui::PopStyleColor();
  if (!open) return;
  for (const BackendInfo& each : known_backends()) {
    if (!controls.obstacles.contains(&each) &&
        ImGui::Selectable(each.name.c_str(), &each == backend_info))
      backend_info = &each;
  }
  ImGui::EndCombo();
}

void heat_legend(const std::string& cold, const std::string& hot) {
  constexpr int steps = 16;
  ImGui::AlignTextToFramePadding();
  muted(cold);
  ImGui::SameLine();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto edge = [&](int step) { return corner.x + em(0.35F) * static_cast<float>(step); };
  for (int step = 0; step < steps; ++step) {
    const Rgba colour = heat_colour(static_cast<float>(step) / (steps - 1));
    ImGui::GetWindowDrawList()->AddRectFilled({edge(step), corner.y + em(0.4F)},
                                              {edge(step + 1), corner.y + em(1.15F)},
                                              IM_COL32(colour.r, colour.g, colour.b, 255));
  }
  ImGui::Dummy({edge(steps) - corner.x, 0});
  ImGui::SameLine();
  muted(hot);
}

}  // namespace app::ui
