#include "ui/panels/file_chooser.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "data/dataset.hpp"
#include "scenes/user/parse.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"
#include "ui/panels/control_map.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {
namespace {

namespace fs = std::filesystem;

bool is_scene(const fs::path& path) {
  std::error_code ignored;
  return path.filename() == folder::scene_file || exists(path / folder::scene_file, ignored);
}

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "/";
}

std::string describe(const fs::path& path, bool is_folder) {
  if (is_scene(path)) return "scene";
  std::error_code error;
  const std::uintmax_t size = is_folder ? 0 : file_size(path, error);
  return is_folder || error ? "" : format_bytes(size);
}

}  // namespace

void FileChooser::open(bool scene_can_load) {
  opening_ = true;
  scene_can_load_ = scene_can_load;
  std::error_code ignored;
  list(is_directory(folder_, ignored) ? folder_ : fs::current_path(ignored));
}

std::optional<FileChooser::Choice> FileChooser::take_choice() {
  return std::exchange(choice_, std::nullopt);
}

void FileChooser::list(const fs::path& folder) try {
  std::vector<Entry> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code ignored;
    const bool is_folder = entry.is_directory(ignored);
    if ((is_folder || entry.is_regular_file(ignored)) &&
        !entry.path().filename().string().starts_with('.'))
      entries.push_back({entry.path(), is_folder});
  }
  // Folders come first, and "step9" comes before "step10".
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.is_folder != b.is_folder ? a.is_folder
                                      : strverscmp(a.path.c_str(), b.path.c_str()) < 0;
  });
  folder_ = canonical(folder);
  entries_ = std::move(entries);
  selection_.Clear();
  typed_ = to_valid_utf8((folder_ / "").string());
  problem_.clear();
} catch (const fs::filesystem_error& error) {
  problem_ =
      to_valid_utf8(std::format("Cannot list '{}': {}", folder.string(), error.code().message()));
}

void FileChooser::activate(const fs::path& path) {
  std::error_code ignored;
  if (is_scene(path)) {
    choice_ = {Action::open_scene, {path}};
  } else if (is_directory(path, ignored)) {
    list(path);
  } else {
    choice_ = {Action::view, {path}};
  }
}

void FileChooser::enter_typed_path() {
  const bool from_home = typed_ == "~" || typed_.starts_with("~/");
  const fs::path path = from_home ? fs::path(home_folder()) += typed_.substr(1) : folder_ / typed_;
  std::error_code ignored;
  if (!exists(DataPath(path).file, ignored)) {
    problem_ = to_valid_utf8(std::format("There is no '{}'", path.string()));
  } else if (path.has_filename()) {
    activate(path);
  } else {
    list(path);
  }
}

void FileChooser::address_bar() {
  ImGui::BeginDisabled(folder_ == folder_.parent_path());
  if (choice_button("Up", false)) list(folder_.parent_path());
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (choice_button("Home", false)) list(home_folder());
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  if (ImGui::InputText("##path", &typed_, ImGuiInputTextFlags_EnterReturnsTrue)) {
    enter_typed_path();
    ImGui::SetKeyboardFocusHere(-1);
  }
  name_control("path");
}

void FileChooser::entry_table() {
  // Each folder has a table of its own, so that it starts at the top.
  ImGui::PushID(folder_.c_str());
  const bool visible =
      ImGui::BeginTable("entries", 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX,
                        {0, -ImGui::GetFrameHeightWithSpacing() - em(0.2F)});
  if (!visible) return ImGui::PopID();
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("size", ImGuiTableColumnFlags_WidthFixed, em(5));
  const auto count = static_cast<int>(entries_.size());
  ImGuiMultiSelectIO* requests = ImGui::BeginMultiSelect(0, selection_.Size, count);
  selection_.ApplyRequests(requests);
  ImGuiListClipper clipper;
  clipper.Begin(count);
  if (requests->RangeSrcItem >= 0 && requests->RangeSrcItem < count)
    clipper.IncludeItemByIndex(static_cast<int>(requests->RangeSrcItem));
  fs::path activated;
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const Entry& entry = entries_[index];
      const std::string name = to_valid_utf8(entry.path.filename().string());
      ImGui::TableNextColumn();
      const ImVec2 start = ImGui::GetCursorPos();
      ImGui::SetNextItemSelectionUserData(index);
      // ImGui would hide what follows "##" in a label, so the name is drawn apart from the item.
      ImGui::Selectable(std::format("##{}", index).c_str(), selection_.Contains(index),
                        ImGuiSelectableFlags_SpanAllColumns);
      name_control(name);
      if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        activated = entry.path;
      ImGui::SetCursorPos(start);
      ImGui::PushStyleColor(ImGuiCol_Text, entry.is_folder
                                               ? colours::accent
                                               : ImGui::GetStyleColorVec4(ImGuiCol_Text));
      clipped_text(name + (entry.is_folder ? "/" : ""), ImGui::GetContentRegionAvail().x);
      ImGui::PopStyleColor();
      ImGui::TableNextColumn();
      muted(describe(entry.path, entry.is_folder));
    }
  }
  selection_.ApplyRequests(ImGui::EndMultiSelect());
  if (entries_.empty() && ImGui::TableNextColumn()) muted("This folder is empty");
  ImGui::EndTable();
  ImGui::PopID();
  if (!activated.empty()) activate(activated);
}

void FileChooser::buttons() {
  std::vector<fs::path> chosen;
  bool only_files = true;
  for (unsigned index = 0; selection_.Size != 0 && index < entries_.size(); ++index) {
    if (!selection_.Contains(index)) continue;
    chosen.push_back(entries_[index].path);
    only_files &= !entries_[index].is_folder;
  }
  if (chosen.empty() && is_scene(folder_)) chosen = {folder_};
  const bool edited = chosen.size() <= 1 && selection_.Size == 0 &&
                      typed_ != to_valid_utf8((folder_ / "").string());

  ImGui::BeginDisabled(!edited && (chosen.empty() || (chosen.size() > 1 && !only_files)));
  const bool opened = choice_button("Open", true, em(6));
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!scene_can_load_ || chosen.size() != 1 || !only_files ||
                       is_scene(chosen.front()));
  if (choice_button("Load into scene", false)) choice_ = {Action::load, chosen};
  ImGui::EndDisabled();
  tooltip("Start the running scene from this file");
  ImGui::SameLine();
  if (choice_button("Cancel", false) || ImGui::IsKeyPressed(ImGuiKey_Escape, false))
    ImGui::CloseCurrentPopup();
  ImGui::SameLine(0, em(1));
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, problem_.empty()
                                           ? ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)
                                           : colours::error);
  clipped_text(problem_.empty() ? "Ctrl or Shift selects several files" : problem_,
               std::max(ImGui::GetContentRegionAvail().x, 1.0F));
  ImGui::PopStyleColor();
  if (!problem_.empty()) tooltip(problem_);

  if (opened && edited) {
    enter_typed_path();
  } else if (opened && chosen.size() == 1) {
    activate(chosen.front());
  } else if (opened) {
    choice_ = {Action::view, chosen};
  }
}

void FileChooser::draw() {
  constexpr const char* name = "Open a scene or files";
  if (std::exchange(opening_, false)) ImGui::OpenPopup(name);
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(em(46), screen.x - em(2)), std::min(em(34), screen.y - em(2))});
  if (!ImGui::BeginPopupModal(name, nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
    return;
  heading("OPEN A SCENE, OR FILES TO VIEW");
  address_bar();
  entry_table();
  buttons();
  if (choice_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace app::ui
