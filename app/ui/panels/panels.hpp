#pragma once

#include <imgui.h>

#include "ui/panels/controls.hpp"

namespace app::ui {

// This is in ems.
inline constexpr float sidebar_width = 22;
inline constexpr float status_height = 2;

/// While the panel is hidden, this only offers a button to a mouse in the top left corner.
void sidebar(Controls& controls, const Simulation& simulation);
/// Draws the sidebar's rows for the scene: its loaded files, its presets and its parameters.
void scene_controls(Controls& controls, DeviceClass device);
/// `activity` follows the step, as in "paused".
void status_line(const Controls& controls, Simulation& simulation, const std::string& activity);
void hotkeys(Controls& controls, const Simulation& simulation);

/// Gives the times of compute, hand-over and drawing, and stacks them over the latest frames in the
/// room that is left.
void timing_plot(const std::deque<Timing>& timings);

/// The part of the window that the panels leave for the picture.
struct PictureArea {
  /// The size is in pixels, and is empty if the window has no room for a picture. It ignores a dock
  /// if the scene would lose state by shrinking; the picture is then only scaled down.
  Extent size;
  /// Where a picture goes, centred and scaled to fit.
  ImVec2 top_left;
  ImVec2 bottom_right;
  Pointer pointer;
};

/// Lays out the window's frame, so it comes before all other panels. `dock_height` ems below the
/// picture are left free.
PictureArea picture_area(const Controls& controls, const Simulation& simulation, float dock_height);

/// Adds an invisible item of the size `room` that takes the mouse, and returns the mouse relative
/// to a picture at `corner`. A drag with the right or middle button, or with Shift, pans.
Pointer pointer_area(ImVec2 room, ImVec2 corner, ImVec2 size);

/// Begins a window of wrapped text across the picture. `pivot` is 0 to hang it from `y`, and 1 to
/// stand it there. With a `most_height` of 0 it is one line, as wide as its contents.
void begin_banner(const char* name, float y, float pivot, float most_height);
void end_banner();

/// Shows an error at the foot of the picture, until it is dismissed.
void error_banner(Notice& notice, const PictureArea& area);

/// Begins the window of a tool: below the picture, or in its place if `dock_height` is 0.
void begin_tool_panel(float dock_height);

}  // namespace app::ui
