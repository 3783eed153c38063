#include "ui/panels/control_map.hpp"

#include <imgui_internal.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace app::ui {
namespace {

const char* const path = std::getenv("TANDEM_CONTROL_MAP");
nlohmann::json current;
nlohmann::json written;

}  // namespace

void name_control(const std::string& label) {
  // A window is hidden for its first frame, in which its items do not have their places yet.
  if (path == nullptr || ImGui::GetCurrentWindowRead()->Hidden) return;
  const ImVec2 from = ImGui::GetItemRectMin();
  const ImVec2 to = ImGui::GetItemRectMax();
  current[label.substr(0, label.find("##"))] = {(from.x + to.x) / 2, (from.y + to.y) / 2};
}

void write_control_map() {
  if (current != written) write_file(path, [](std::ostream& file) { file << current; });
  written = std::exchange(current, {});
}

}  // namespace app::ui
