#include "ui/panels/panels.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <format>

#include "engine/measure.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/text.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {

namespace {

glm::vec2 vec(ImVec2 value) { return {value.x, value.y}; }

/// Tells whether a smaller picture would cut off some of the scene's state.
bool state_follows_viewport(const Simulation& simulation) {
  const Extent viewport = simulation.configuration().viewport;
  return std::ranges::any_of(simulation.plan().resources, [&](const Resource& resource) {
    return resource.role == Role::state &&
           element_count(resource.shape) == std::size_t{viewport.width} * viewport.height;
  });
}

std::string hand_over_cost(const Controls& controls, const Backend& backend) {
  if (controls.timings.empty()) return "";
  const double cost =
      typical(std::vector(controls.timings.begin(), controls.timings.end())).hand_over;
  if (const std::size_t bytes = backend.bytes_copied(); bytes != 0)
    return std::format("  ·  copies {} a frame in {}", format_bytes(bytes),
                       format_milliseconds(cost));
  return cost == 0 ? "" : "  ·  hand-over " + format_milliseconds(cost);
}

}  // namespace

void status_line(const Controls& controls, Simulation& simulation, const std::string& activity) {
  if (controls.panel_hidden) return;
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, em((status_height - 1) / 2));
  begin_panel("status", {0, io.DisplaySize.y - em(status_height)},
              {io.DisplaySize.x, em(status_height)});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  text(std::format("{} on {}", simulation.configuration().backend_info->name,
                   simulation.device().name));
  const auto append = [](const std::string& words, const ImVec4& colour) {
    if (words.empty()) return;
    ImGui::SameLine(0, em(1.5F));
    text(words, colour);
    tooltip(words);
  };
  const bool has_steps = !simulation.configuration().scene->is_still();
  append((has_steps ? std::format("step {}  ·  ", simulation.steps()) : "") + activity +
             hand_over_cost(controls, simulation.backend()),
         ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  if (!controls.notice.error) append(controls.notice.text, colours::compute);
  append(controls.swapchain_obstacle.empty()
             ? ""
             : "Shown through OpenGL: " + controls.swapchain_obstacle,
         colours::warning);
  ImGui::End();
}

void error_banner(Notice& notice, const PictureArea& area) {
  if (!notice.error) return;
  const float foot = area.bottom_right.y - em(1);
  begin_banner("error", foot, 1, foot / 2);
  const std::size_t end = std::min(notice.text.find('\n'), notice.text.size());
  text(notice.text.substr(0, end), colours::error);
  if (end < notice.text.size()) message_text(notice.text.substr(end + 1));
  if (ImGui::Button("Dismiss")) notice = {};
  end_banner();
}

void begin_banner(const char* name, float y, float pivot, float most_height) {
  const ImGuiViewport& screen = *ImGui::GetMainViewport();
  const float width = std::max(screen.WorkSize.x - em(2), em(6));
  ImGui::SetNextWindowPos({screen.WorkPos.x + em(1), y}, ImGuiCond_Always, {0, pivot});
  const bool one_line = most_height == 0;
  ImGui::SetNextWindowSizeConstraints({one_line ? 0 : width, 0},
                                      {width, std::max(most_height, em(6))});
  ImGui::SetNextWindowBgAlpha(0.93F);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(one_line ? -1 : 0);
}

void end_banner() {
  ImGui::PopTextWrapPos();
  ImGui::End();
}

void hotkeys(Controls& controls, const Simulation& simulation) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || ImGui::GetTopMostPopupModal() != nullptr) return;
  // ImGui would otherwise take Tab to start typing into the first slider.
  ImGui::SetKeyOwner(ImGuiKey_Tab, ImHashStr("hotkeys"));
  // Shortcuts such as Ctrl+C and Alt+Tab are meant for the desktop or the browser.
  if (io.KeyCtrl || io.KeyAlt || io.KeySuper) return;
  const auto pressed = [](ImGuiKey first, std::size_t later = 0) {
    return ImGui::IsKeyPressed(static_cast<ImGuiKey>(first + static_cast<int>(later)), false);
  };
  for (std::size_t i = 0; i < known_backends().size(); ++i) {
    if (pressed(ImGuiKey_1, i)) controls.choose_backend(known_backends()[i]);
  }
  for (std::size_t i = 0; i < built_in_scenes().size() && !controls.live; ++i) {
    if (pressed(ImGuiKey_F1, i))
      controls.choose_scene(built_in_scenes()[i], simulation.device().device_class);
  }
  controls.paused ^= pressed(ImGuiKey_Space);
  controls.panel_hidden ^= pressed(ImGuiKey_Tab);
  controls.toggle_full_screen |= pressed(ImGuiKey_F) || pressed(ImGuiKey_F11);
  controls.choose_files |= pressed(ImGuiKey_O) && !controls.live;
  controls.vsync ^= pressed(ImGuiKey_V);
  if (ImGui::IsKeyPressed(ImGuiKey_N)) controls.step = controls.paused = true;
  controls.restart |= pressed(ImGuiKey_R);
  controls.screenshot |= pressed(ImGuiKey_S);
  for (const ViewInfo& info : views) {
    if (info.key == 0 ? pressed(ImGuiKey_Escape)
                      : pressed(ImGuiKey_A, static_cast<std::size_t>(info.key - 'A')))
      controls.view = controls.view == info.view ? View::scene : info.view;
  }
  controls.quit |= pressed(ImGuiKey_Q);
}

void begin_tool_panel(float dock_height) {
  const ImGuiViewport& screen = *ImGui::GetMainViewport();
  const float bottom = screen.WorkSize.y;
  const float height = dock_height == 0 ? bottom : std::floor(em(dock_height));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.035F, 0.04F, 0.055F, 1});
  begin_panel("tool", {screen.WorkPos.x, bottom - height}, {screen.WorkSize.x, height});
  ImGui::PopStyleColor();
}

Pointer pointer_area(ImVec2 room, ImVec2 corner, ImVec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::InvisibleButton("pointer", room,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  Pointer pointer;
  const bool held = ImGui::IsItemActive();
  pointer.down = held && ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift;
  if (ImGui::IsMousePosValid() && (held || ImGui::IsItemHovered())) {
    pointer.position = (vec(io.MousePos) - vec(corner)) / vec(size);
    pointer.wheel = io.MouseWheel;
    pointer.double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  }
  if (held && !ImGui::IsItemActivated())
    (pointer.down ? pointer.drag : pointer.pan) = vec(io.MouseDelta) / vec(size);
  return pointer;
}

PictureArea picture_area(const Controls& controls, const Simulation& simulation,
                         float dock_height) {
  const ImGuiIO& io = ImGui::GetIO();
  const Extent picture = simulation.plan().resources[simulation.plan().display].extent();
  const glm::vec2 panels = controls.panel_hidden ? glm::vec2(0)
                                                 : glm::vec2(std::floor(em(sidebar_width)),
                                                             std::floor(em(status_height)));
  const glm::vec2 origin(panels.x, 0);
  const glm::vec2 right_panel(std::floor(em(controls.right_panel_width)), 0);
  const glm::vec2 undocked = glm::max(vec(io.DisplaySize) - panels - right_panel, 0.0F);
  // Banners and tools keep to the viewport's work area.
  ImGui::GetMainViewport()->WorkPos = {origin.x, origin.y};
  ImGui::GetMainViewport()->WorkSize = {undocked.x, undocked.y};
  const glm::vec2 room(std::max(undocked.x, 1.0F),
                       std::max(undocked.y - std::floor(em(dock_height)), 1.0F));
  const glm::vec2 whole(picture.width, picture.height);
  const glm::vec2 shown = whole * std::min(room.x / whole.x, room.y / whole.y);
  const glm::vec2 corner = origin + glm::vec2(glm::ivec2((room - shown) / 2.0F));
  const bool resizes = dock_height != 0 && room.y > em(4) && !state_follows_viewport(simulation);
  const glm::uvec2 pixels(glm::vec2(undocked.x, resizes ? room.y : undocked.y) *
                          vec(io.DisplayFramebufferScale));
  PictureArea area{pixels.x == 0 || pixels.y == 0 ? Extent{} : Extent{pixels.x, pixels.y},
                   {corner.x, corner.y},
                   {corner.x + shown.x, corner.y + shown.y}};

  begin_panel("picture", {origin.x, origin.y}, {room.x, room.y}, false);
  ImGui::SetCursorPos({0, 0});
  area.pointer = pointer_area({room.x, room.y}, area.top_left, {shown.x, shown.y});
  ImGui::End();
  return area;
}

}  // namespace app::ui
