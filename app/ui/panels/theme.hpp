#pragma once

#include <imgui.h>

#include <array>

namespace app::ui {

namespace colours {
inline constexpr ImVec4 accent{0.33F, 0.62F, 1.0F, 1};
inline constexpr ImVec4 compute{0.46F, 0.80F, 0.35F, 1};
inline constexpr ImVec4 hand_over{1.0F, 0.66F, 0.25F, 1};
inline constexpr ImVec4 drawing = accent;
inline constexpr ImVec4 warning = hand_over;
inline constexpr ImVec4 error{1.0F, 0.45F, 0.42F, 1};
/// The first and second of two backends that are compared.
inline constexpr std::array<ImVec4, 2> sides{compute, {0.80F, 0.58F, 1.0F, 1}};
}  // namespace colours

/// The height of ordinary text before scaling. Layouts are measured in it, through em().
inline constexpr float font_size = 15;

inline float em(float count) { return count * font_size * ImGui::GetStyle().FontScaleDpi; }

/// The Dear ImGui and ImPlot contexts, with Tandem's font and style.
class Theme {
 public:
  Theme();
  Theme(const Theme&) = delete;
  Theme& operator=(const Theme&) = delete;
  ~Theme();

  /// Call between frames, with the monitor's scale.
  void set_scale(float scale);

 private:
  float scale_ = 0;
};

}  // namespace app::ui
