#include <algorithm>
#include <format>

#include "scenes/scenes.hpp"
#include "ui/measuring_tool.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace app::ui {
namespace {

struct Bar {
  std::string label;
  double frame_us = 0;
  /// The shares of the bar that each colour takes, in any unit.
  std::vector<std::pair<double, ImVec4>> parts;
  std::string details;
};

struct Chart {
  std::string title;
  std::vector<Bar> bars;
};

std::string duration(double microseconds) { return format_milliseconds(microseconds / 1000); }

std::string describe(const Pace& pace) {
  return std::format("frame {}, 99th percentile {}\nlatency {}", duration(pace.frame_us),
                     duration(pace.frame_p99_us), duration(pace.latency_us));
}

Bar hand_over_bar(const std::string& route, bool naive, const Pace& pace) {
  return {route,
          pace.frame_us,
          {{1, naive ? ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled) : colours::hand_over}},
          describe(pace) + (naive ? "\nA naive pattern, for comparison" : "")};
}

std::vector<Chart> charts_of(const BenchResults& results) {
  std::vector<Chart> charts;
  const auto add = [&](const std::string& title, Bar bar) {
    if (charts.empty() || charts.back().title != title) charts.push_back({title});
    charts.back().bars.push_back(std::move(bar));
  };
  for (const SceneResult& row : results.scenes) {
    add(row.scene,
        {row.backend,
         row.pace.frame_us,
         {{row.compute_us, colours::compute},
          {row.hand_over_us, colours::hand_over},
          {row.drawing_us, colours::drawing}},
         std::format("{}\ncompute {}, hand-over {}, drawing {}\nerror in {} {:.2g}",
                     describe(row.pace), duration(row.compute_us), duration(row.hand_over_us),
                     duration(row.drawing_us), row.error_name, row.error)});
  }
  for (const HandOverResult& row : results.hand_over) {
    const HandOverResult& first = results.hand_over.front();
    if (row.buffers != 4 || row.frames_in_flight != first.frames_in_flight) continue;
    add(std::format("hand-over of {} buffers, {} frames in flight", row.buffers,
                    row.frames_in_flight),
        hand_over_bar(row.route, row.naive, row.pace));
  }
  for (const PictureResult& row : results.pictures) {
    add(std::format("a {}x{} image from CUDA to the screen", row.width, row.height),
        hand_over_bar(row.route, row.naive, row.pace));
  }
  return charts;
}

void draw_chart(const Chart& chart) {
  heading(chart.title.c_str());
  const double longest = std::ranges::max(chart.bars, {}, &Bar::frame_us).frame_us;
  for (const Bar& bar : chart.bars) {
    const float start = ImGui::GetCursorPosX();
    ImGui::BeginGroup();
    text(bar.label);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + em(8));
    const auto length = static_cast<float>(bar.frame_us / longest) *
                        std::max(ImGui::GetContentRegionAvail().x - em(5), 1.0F);
    double whole = 0;
    for (const auto& part : bar.parts) whole += part.first;
    ImVec2 corner = ImGui::GetCursorScreenPos();
    for (const auto& [share, colour] : bar.parts) {
      const float right = corner.x + length * static_cast<float>(share / whole);
      ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + em(0.1F)},
                                                {right, corner.y + em(0.95F)},
                                                ImGui::GetColorU32(colour));
      corner.x = right;
    }
    ImGui::Dummy({length, em(1)});
    ImGui::SameLine();
    text(duration(bar.frame_us));
    ImGui::EndGroup();
    tooltip(bar.details);
  }
}

void draw_charts(const BenchResults& results) {
  ImGui::PushTextWrapPos();
  if (!results.recommendation.empty()) text(results.recommendation);
  ImGui::PopTextWrapPos();
  muted("Time per frame, shared out as");
  for (const auto& [name, colour] : {std::pair{"compute", colours::compute},
                                     {"hand-over", colours::hand_over},
                                     {"drawing", colours::drawing}}) {
    ImGui::SameLine(0, em(0.8F));
    text(name, colour);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.8F), em(0.3F)});
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.25F));
  const int columns = ImGui::GetContentRegionAvail().x > em(44) ? 2 : 1;
  if (ImGui::BeginTable("charts", columns,
                        ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame)) {
    for (const Chart& chart : charts_of(results)) {
      ImGui::TableNextColumn();
      draw_chart(chart);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar(2);
}

class BenchmarkTool final : public MeasuringTool {
 public:
  using MeasuringTool::MeasuringTool;

 private:
  std::unique_ptr<Benchmark> start() override {
    std::vector<Request> requests;
    for (const Scene& scene : built_in_scenes())
      requests.push_back(
          {.scene = &scene, .viewport = {}, .options = bench.controls.wanted.options});
    return std::make_unique<Benchmark>(bench.devices, requests, all_routes(), true);
  }

  void draw_results(const BenchResults& results) override { draw_charts(results); }
};

}  // namespace

std::unique_ptr<Tool> make_benchmark_tool(const Workbench& workbench) {
  return std::make_unique<BenchmarkTool>(workbench);
}

}  // namespace app::ui
