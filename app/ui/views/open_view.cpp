#include "ui/views/open_view.hpp"

namespace app::ui {

void OpenView::open(View view) {
  if (Tool* closed = tool()) closed->close();
  view_ = view;
}

void OpenView::advance() {
  if (tool() == nullptr) return;
  advancing_ = true;
  try {
    tool()->advance();
  } catch (...) {
    advancing_ = false;
    tool()->close();
    throw;
  }
  advancing_ = false;
}

void OpenView::draw(Presenter& presenter, const PictureArea& area, Ran ran) {
  if (tool() == nullptr) return;
  tool()->decorate(presenter, area, ran);
  begin_tool_panel(tool()->dock_height());
  ImGui::PushID(static_cast<int>(view_));
  ImGui::BeginDisabled(advancing_);
  tool()->draw();
  ImGui::EndDisabled();
  ImGui::PopID();
  ImGui::End();
}

}  // namespace app::ui
