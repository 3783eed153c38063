#include "ui/panels/curves.hpp"

#include <implot.h>

#include <algorithm>
#include <cmath>
#include <format>

#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {
namespace {

void show_values(const std::vector<Curve>& curves, std::size_t tick, const std::string& title) {
  if (!ImGui::BeginTooltip()) return;
  text(title);
  for (const Curve& curve : curves) {
    if (tick < curve.values.size())
      text(std::format("{}: {:.1f}", curve.name, curve.values[tick]), curve.colour);
  }
  ImGui::EndTooltip();
}

}  // namespace

void plot_curves(const std::string& x_label, const std::vector<std::string>& ticks,
                 const std::string& y_label, const std::vector<Curve>& curves, float height) {
  double highest = 0;
  for (const Curve& curve : curves) {
    for (const double value : curve.values) highest = std::max(highest, value);
  }
  std::vector<const char*> labels(ticks.size());
  std::ranges::transform(ticks, labels.begin(),
                         [](const std::string& tick) { return tick.c_str(); });
  const auto last = static_cast<double>(ticks.size() - 1);

  ImGui::PushFont(nullptr, 0.85F * font_size);
  if (ImPlot::BeginPlot(("##" + x_label).c_str(), {-1, height}, ImPlotFlags_CanvasOnly)) {
    ImPlot::SetupAxes(x_label.c_str(), y_label.c_str(), ImPlotAxisFlags_NoHighlight,
                      ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxesLimits(-0.4, last + 0.4, 0, highest == 0 ? 1 : 1.12 * highest,
                            ImPlotCond_Always);
    ImPlot::SetupAxisTicks(ImAxis_X1, 0, last, static_cast<int>(labels.size()), labels.data());
    for (const Curve& curve : curves) {
      const ImVec4 fill =
          curve.secondary ? ImPlot::GetStyle().Colors[ImPlotCol_PlotBg] : curve.colour;
      // The first backend's markers are larger, so that they show where the second's cover them.
      const bool first = curve.colour.x == colours::sides[0].x;
      ImPlot::SetNextLineStyle(curve.colour, em(curve.secondary ? 0.07F : 0.14F));
      ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(first ? 0.32F : 0.19F), fill, em(0.07F),
                                 curve.colour);
      ImPlot::PlotLine(curve.name.c_str(), curve.values.data(),
                       static_cast<int>(curve.values.size()));
    }
    if (ImPlot::IsPlotHovered()) {
      const auto tick =
          static_cast<std::size_t>(std::clamp(std::round(ImPlot::GetPlotMousePos().x), 0.0, last));
      show_values(curves, tick, std::format("{} at {} {}", y_label, ticks[tick], x_label));
    }
    ImPlot::EndPlot();
  }
  ImGui::PopFont();
}

}  // namespace app::ui
