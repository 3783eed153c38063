#pragma once

#include <imgui.h>

#include <string>
#include <vector>

namespace app::ui {

struct Curve {
  std::string name;
  ImVec4 colour;
  /// The control of a comparison, drawn thin and with hollow markers.
  bool secondary = false;
  /// One for each tick, as far as they go.
  std::vector<double> values;
};

/// Plots from zero, with the ticks evenly spaced along the x axis.
void plot_curves(const std::string& x_label, const std::vector<std::string>& ticks,
                 const std::string& y_label, const std::vector<Curve>& curves, float height);

}  // namespace app::ui
