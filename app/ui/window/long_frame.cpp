#include "ui/window/long_frame.hpp"

#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {

bool LongFrame::due(const FrameProgress& progress) {
  if (progress.seconds < 0.5 || progress.seconds - drawn_at_ < 0.05) return false;
  drawn_at_ = progress.seconds;
  return true;
}

LongFrame::Verdict LongFrame::draw(const FrameProgress& progress, const Controls& controls,
                                   const PictureArea& area) {
  // A frame that is about to end is left to do so, without a banner that would only flicker.
  shown_ |= progress.preparing || progress.seconds_left > 1 || progress.seconds > 2;
  if (!shown_) return Verdict::go_on;

  begin_banner("long frame", area.top_left.y + em(1), 0, em(6));
  text(progress.preparing ? "The scene is being set up" : "This frame is taking a long time");
  ImGui::BeginDisabled(!progress.can_undo);
  stop_wanted_ |= ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
  ImGui::EndDisabled();
  tooltip("Go back to the scene as it was, and pause (Esc)");
  ImGui::SameLine();
  if (progress.preparing) {
    progress_bar(-progress.seconds, "");  // ImGui animates a bar whose share is negative.
  } else {
    progress_bar(progress.share_done, progress.describe());
  }
  end_banner();

  if (!progress.can_undo) return Verdict::go_on;
  if (stop_wanted_ || (controls.paused && !purpose_.paused && !controls.step))
    return Verdict::stopped;
  const bool changed = controls.wanted != purpose_.configuration && !ImGui::IsAnyItemActive();
  return changed || controls.restart || controls.view != purpose_.view ? Verdict::superseded
                                                                       : Verdict::go_on;
}

}  // namespace app::ui
