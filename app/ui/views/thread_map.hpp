#pragma once

#include <imgui.h>
#include <glm/vec2.hpp>

#include "tools/inspect/threads.hpp"

namespace app::ui {

enum class Colouring { block, warp, lane, sm, order };

/// What the two sides of the inspector share.
struct MapView {
  Colouring colouring = Colouring::block;
  /// The z, in the whole grid, of the threads that are shown.
  int slice = 0;
  float zoom = 1;
  /// The offset in cells from the middle of the map.
  glm::vec2 pan{0};
  /// The global index of the thread that the mouse was last over.
  std::size_t focus = 0;
};

/// Returns what `colouring` shows of the thread, which may be unknown_id.
std::uint32_t shown_number(const RecordedThread& thread, Colouring colouring);
ImU32 thread_colour(const Launch& launch, const RecordedThread& thread, Colouring colouring);

/// Draws one slice of the launch, and lets the mouse zoom, pan and point.
void thread_map(const Launch& launch, MapView& view, ImVec2 size);

/// Shows the focused thread's built-in variables and index formulas, and its block's warps.
void thread_details(const Launch& launch, const MapView& view, bool cuda);

}  // namespace app::ui
