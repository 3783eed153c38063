#pragma once

#include <imgui.h>

#include <string>

#include "scene/parameters.hpp"

namespace app::ui {

// These show their strings as they are: none is ever a format.
void text(const std::string& words, const ImVec4& colour = ImGui::GetStyleColorVec4(ImGuiCol_Text));
void hint(const std::string& words);
/// For the last item, even if it is disabled.
void tooltip(const std::string& words);
void heading(const char* words);

/// A button that fills one of `columns` equal columns, and is highlighted if `chosen`.
bool grid_button(const std::string& label, std::size_t index, std::size_t columns,
                 bool chosen = false);

/// Writes the label, and makes the next widget fill the rest of its row.
void row_label(const std::string& label);

void parameter_slider(const Parameter& parameter, Parameters& values);

/// Begins an undecorated window at a fixed place. Pair it with ImGui::End().
void begin_panel(const char* name, ImVec2 position, ImVec2 size, bool opaque = true);

/// A duration in the unit that suits it.
std::string format_milliseconds(double milliseconds);

}  // namespace app::ui
