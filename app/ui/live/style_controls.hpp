#pragma once

#include "engine/simulation.hpp"
#include "scenes/live/view.hpp"

namespace app::ui {

/// Draws the sidebar's rows for the colors of one view at a time.
class StyleControls {
 public:
  void draw(const std::vector<live::View>& job_views);
  /// Reads back the range that the chosen view was last drawn with.
  void read_range(Simulation& simulation);
  /// Tells whether the user has changed a style since the last call.
  bool take_changed() { return std::exchange(changed_, false); }

  std::size_t chosen = 0;

 private:
  void color_map_row(live::Style& style);
  void range_rows(live::Style& style);

  std::array<double, 2> drawn_range_{0, 1};
  bool changed_ = false;
};

}  // namespace app::ui
