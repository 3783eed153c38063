#include <implot.h>

#include <cmath>

#include "engine/measure.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {

void timing_plot(const std::deque<Timing>& timings) {
  struct Series {
    const char* name;
    double Timing::* time;
    ImVec4 colour;
  };
  constexpr std::array parts{Series{"compute", &Timing::compute, colours::compute},
                             Series{"hand-over", &Timing::hand_over, colours::hand_over},
                             Series{"drawing", &Timing::drawing, colours::drawing}};
  if (timings.empty()) return hint("No frame has finished yet");

  std::vector<double> frames(timings.size());
  std::vector<std::vector<double>> edges{std::vector<double>(timings.size())};
  for (std::size_t i = 0; i < timings.size(); ++i)
    frames[i] = static_cast<double>(timings_kept - timings.size() + i + 1);
  const Timing usual = typical(std::vector(timings.begin(), timings.end()));
  const ImVec2 start = ImGui::GetCursorPos();
  const float column = ImGui::GetContentRegionAvail().x / parts.size();
  for (float x = start.x; const Series& part : parts) {
    std::vector<double> edge = edges.back();
    for (std::size_t i = 0; i < timings.size(); ++i) edge[i] += timings[i].*part.time;
    edges.push_back(std::move(edge));
    ImGui::SetCursorPos({x, start.y});
    hint(part.name);
    ImGui::SetCursorPos({x, start.y + em(1.05F)});
    text(format_milliseconds(usual.*part.time), part.colour);
    tooltip("The GPU's usual time for this part of a frame");
    x += column;
  }

  if (ImGui::GetContentRegionAvail().y < em(2) ||
      !ImPlot::BeginPlot("##time", {-1, -1}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
    return;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations,
                    ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_Opposite);
  ImPlot::SetupAxisFormat(ImAxis_Y1, "%g ms");
  const double top = std::max(1.3 * quantile(edges.back(), 0.9), 0.001);
  ImPlot::SetupAxesLimits(1, timings_kept, 0, top, ImPlotCond_Always);
  // More than two labels would overlap in a low window.
  const double decade = std::pow(10, std::floor(std::log10(top)));
  ImPlot::SetupAxisTicks(ImAxis_Y1, 0, std::floor(top / decade) * decade, 2);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    ImPlot::SetNextFillStyle(parts[i].colour, 0.75F);
    ImPlot::PlotShaded(parts[i].name, frames.data(), edges[i].data(), edges[i + 1].data(),
                       static_cast<int>(frames.size()));
  }
  ImPlot::EndPlot();
}

}  // namespace app::ui
