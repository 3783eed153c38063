#include "scenes/builtin/scenes.hpp"
#include "scenes/user/examples.hpp"
#include "support/text.hpp"
#include "ui/panels/control_map.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {
namespace {

void title(Controls& controls) {
  const float top = ImGui::GetCursorPosY();
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::PushFont(nullptr, 1.5F * font_size);
  text("Tandem");
  ImGui::PopFont();
  const float icons = 2 * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
  if (!controls.live) {
    ImGui::SetCursorPos({right - icons - em(4.4F), top});
    controls.choose_files |= choice_button("Open...", false, em(4.4F));
    tooltip("Open a scene's folder, or files to view (O)");
  }
  ImGui::SetCursorPos({right - icons + ImGui::GetStyle().ItemSpacing.x, top});
  controls.toggle_full_screen |= icon_button("Full screen", Icon::full_screen);
  tooltip("Full screen (F or F11)");
  ImGui::SameLine();
  controls.panel_hidden |= icon_button("Hide panel", Icon::panel);
  tooltip("Hide this panel. Tab, or the top left corner, brings it back");
}

void show_panel_button(Controls& controls) {
  const ImVec2 mouse = ImGui::GetMousePos();
  if (!ImGui::IsMousePosValid() || mouse.x > em(6) || mouse.y > em(6)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4F), em(0.4F)});
  begin_panel("show panel", {0, 0}, {0, 0});
  ImGui::PopStyleVar();
  if (icon_button("Show panel", Icon::panel)) controls.panel_hidden = false;
  tooltip("Show the panel (Tab)");
  ImGui::End();
}

void playback(Controls& controls) {
  const bool still = !controls.wanted.scene->viewed_files.empty() &&
                     (controls.view == View::scene || controls.view == View::data);
  ImGui::BeginDisabled(still);
  if (grid_button(controls.paused ? "Play###pause" : "Pause###pause", 0, 4, controls.paused))
    controls.paused = !controls.paused;
  tooltip("Space");
  if (grid_button("Step", 1, 4)) controls.step = controls.paused = true;
  tooltip("One step (N)");
  if (grid_button("Reset", 2, 4)) controls.restart = true;
  tooltip("Start the scene over (R)");
  ImGui::EndDisabled();
  if (grid_button("Save", 3, 4)) controls.screenshot = true;
  tooltip("Save a screenshot of the picture as a PNG (S)");
}

void view_buttons(Controls& controls) {
  constexpr std::size_t first_row = 5;  // the short names
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  for (std::size_t index = 0; const ViewInfo& info : views) {
    const bool first = index < first_row;
    if (grid_button(info.name, first ? index : index - first_row,
                    first ? first_row : views.size() - first_row, info.view == controls.view))
      controls.view = info.view;
    ++index;
    tooltip(std::format("{} ({})", info.help, info.key == 0 ? "Esc" : std::string(1, info.key)));
  }
  ImGui::PopStyleVar();
}

void backend_list(Controls& controls) {
  std::map<std::string, std::vector<std::string>> names_by_obstacle;
  for (std::size_t key = 1; const BackendInfo& backend_info : known_backends()) {
    const auto obstacle = controls.obstacles.find(&backend_info);
    const bool available = obstacle == controls.obstacles.end();
    // It only looks disabled, since choosing it tries it again.
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, available ? 1 : ImGui::GetStyle().DisabledAlpha);
    if (ImGui::Selectable(std::format("{}   {}", key++, backend_info.name).c_str(),
                          &backend_info == controls.wanted.backend_info))
      controls.choose_backend(backend_info);
    ImGui::PopStyleVar();
    name_control(backend_info.name);
    tooltip(available ? backend_info.summary
                      : backend_info.summary + "\n\nUnavailable: " + obstacle->second);
    if (!available) names_by_obstacle[obstacle->second].push_back(backend_info.name);
  }
  for (const auto& [obstacle, names] : names_by_obstacle) {
    ImGui::Separator();
    hint(std::format(
        "{} cannot run: {}",
        names.size() > 2 ? std::format("{} backends", names.size()) : join(names, " and "),
        obstacle));
  }
}

void run_options(Controls& controls) {
  RunOptions& options = controls.wanted.options;
  ImGui::AlignTextToFramePadding();
  text("frames in flight");
  for (unsigned frames = 1; frames <= 4; ++frames) {
    ImGui::SameLine();
    if (choice_button(std::to_string(frames), frames == options.frames_in_flight, em(2.2F)))
      options.frames_in_flight = frames;
    tooltip("More frames in flight give more throughput, and more latency");
  }
  ImGui::Checkbox("vsync", &controls.vsync);
  tooltip("Wait for the display before showing a frame (V)");
  bool precise = options.math == Math::precise;
  if (ImGui::Checkbox("precise math", &precise))
    options.math = precise ? Math::precise : Math::fast;
  tooltip("Use the slower and more accurate division, roots and trigonometry");
}

void backend(Controls& controls) {
  heading("BACKEND");
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::SetNextItemWidth(width - em(5.6F) - ImGui::GetStyle().ItemSpacing.x);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, FLT_MAX});
  if (ImGui::BeginCombo("##backend", controls.wanted.backend_info->name.c_str())) {
    backend_list(controls);
    ImGui::EndCombo();
  }
  name_control("backend");
  tooltip(std::format("{}\n\nThe keys 1 to {} switch the backend too",
                      controls.wanted.backend_info->summary, known_backends().size()));
  ImGui::SameLine();
  if (choice_button("Options", false, em(5.6F))) ImGui::OpenPopup("options");
  tooltip("Frames in flight, vsync and precise math");
  if (!ImGui::BeginPopup("options")) return;
  run_options(controls);
  ImGui::EndPopup();
}

/// The user's own scene and the list of examples share a row.
void folder_scenes(Controls& controls, DeviceClass device) {
  const Scene* own = controls.own_scene;
  std::vector<std::string> names;
  std::vector<std::string> summaries;
  std::string shown = "Choose...";
  for (const Scene& example : folder::examples()) {
    names.push_back(example.name);
    summaries.push_back(example.summary);
    if (example.is_version_of(*controls.wanted.scene)) shown = example.name;
    if (own != nullptr && example.is_version_of(*own)) own = nullptr;
  }
  if (own != nullptr) {
    const bool chosen = own->is_version_of(*controls.wanted.scene);
    if (grid_button(own->name + "###own", 0, names.empty() ? 1 : 2, chosen) && !chosen)
      controls.choose_scene(*own, device);
    tooltip(own->summary + "\n\nSaving any of its files updates it");
  }
  if (names.empty()) return;
  if (own == nullptr) {
    row_label("example");
  } else {
    shown = "Examples";
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
  }
  if (const auto chosen = combo("##example", shown, names, summaries)) {
    if (const auto& info = folder::examples()[*chosen].user_info)
      controls.path_to_open = info->folder;
  }
  name_control("example");
}

void scene(Controls& controls, DeviceClass device) {
  heading("SCENE");
  const std::vector<Scene>& scenes = built_in_scenes();
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  for (std::size_t index = 0; const Scene& each : scenes) {
    const bool chosen = &each == controls.wanted.scene;
    if (grid_button(each.name, index++, scenes.size(), chosen) && !chosen)
      controls.choose_scene(each, device);
    tooltip(each.summary);
  }
  ImGui::PopStyleVar();
  folder_scenes(controls, device);
}

}  // namespace

void sidebar(Controls& controls, const Simulation& simulation) {
  if (controls.panel_hidden) return show_panel_button(controls);
  const float height = ImGui::GetIO().DisplaySize.y - em(status_height);
  begin_panel("sidebar", {0, 0}, {em(sidebar_width), height});
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.27F));
  title(controls);
  playback(controls);
  ImGui::Spacing();
  view_buttons(controls);

  // The scene's controls come first, so a low window goes without the plot of the times.
  const float plot_height = height < em(40) ? 0 : std::clamp(height - em(46), em(2.5F), em(7));
  ImGui::BeginChild("settings", {0, -em(6.3F) - plot_height});
  const DeviceClass device = simulation.device().device_class;
  // Those who view files want the files' controls first.
  const bool viewing = controls.wanted.scene->is_still();
  if (viewing) {
    heading(controls.live ? "VIEWS" : "FILES");
    scene_controls(controls, device);
  }
  if (!controls.live) scene(controls, device);
  if (!viewing) scene_controls(controls, device);
  ImGui::EndChild();
  backend(controls);
  timing_plot(controls.timings);
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace app::ui
