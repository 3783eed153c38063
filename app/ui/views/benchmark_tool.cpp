#include <algorithm>
#include <format>
#include <optional>
#include <tuple>

#include "support/text.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/views/measuring_tool.hpp"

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
  return std::format("frame {}, noise {:.0f}%, 99th percentile {}\nlatency {}",
                     duration(pace.frame_us), 100 * pace.noise, duration(pace.frame_p99_us),
                     duration(pace.latency_us));
}

ImVec4 gray() { return ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled); }

Bar hand_over_bar(const std::string& backend_info, bool naive, const Pace& pace) {
  return {backend_info,
          pace.frame_us,
          {{1, naive ? gray() : colours::hand_over}},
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
          {row.drawing_us, colours::drawing},
          {row.other_us, gray()}},
         std::format("{}\ncompute {}, hand-over {}, drawing {}, other {}\nerror in {} {}\n{}",
                     describe(row.pace), duration(row.compute_us), duration(row.hand_over_us),
                     duration(row.drawing_us), duration(row.other_us), row.error_name,
                     number_text(row.error, 2), row.settings)});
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
  if (!results.skipped.empty()) {
    text("Not measured: " +
             join(results.skipped, ", ",
                  [](const std::string& line) { return line.substr(0, line.find(':')); }),
         gray());
    tooltip(join(results.skipped, "\n"));
  }
  ImGui::PopTextWrapPos();
  muted("Time per frame, divided into");
  for (const auto& [name, colour] : {std::pair{"compute", colours::compute},
                                     {"hand-over", colours::hand_over},
                                     {"drawing", colours::drawing},
                                     {"other", gray()}}) {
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

/// Measures the scene that is open when it starts.
class SceneMeasurement final : public MeasuringTool {
 public:
  using MeasuringTool::MeasuringTool;

 private:
  std::unique_ptr<Benchmark> start() override {
    const Configuration& open = bench.simulation.configuration();
    Request request{
        .scene = open.scene,
        .viewport = open.viewport,
        .options = {.math = open.options.math, .frames_in_flight = open.options.frames_in_flight},
        .loaded = open.loaded};
    for (const Parameter& parameter : open.scene->parameters)
      request.settings.push_back({parameter.name, open.parameters[parameter.name]});
    return std::make_unique<Benchmark>(bench.devices, std::vector{request}, all_backends(), true);
  }

  void draw_results(const BenchResults& results) override { draw_charts(results); }
};

/// Starts a new measurement whenever another scene is open, or the scene's inputs have changed.
class BenchmarkTool final : public Tool {
 public:
  using Tool::Tool;

  [[nodiscard]] bool busy() const override { return outdated() || measurement_->busy(); }

  void draw() override {
    if (!outdated()) measurement_->draw();
  }

  void advance() override {
    if (outdated()) {
      measurement_ = std::make_unique<SceneMeasurement>(bench);
      measured_ = bench.simulation.configuration();
    }
    measurement_->advance();
  }

  void close() override {
    if (measurement_) measurement_->close();
  }

 private:
  [[nodiscard]] bool outdated() const {
    const auto inputs = [](const Configuration& each) {
      return std::tie(each.scene, each.parameters, each.loaded, each.options.math,
                      each.options.frames_in_flight);
    };
    // The picture regains its size a moment after a docked view has closed.
    const Configuration& open = bench.simulation.configuration();
    return !measured_ || inputs(*measured_) != inputs(open) ||
           (measured_->viewport != open.viewport && measurement_->busy());
  }

  std::optional<Configuration> measured_;
  std::unique_ptr<SceneMeasurement> measurement_;
};

}  // namespace

std::unique_ptr<Tool> make_benchmark_tool(const ToolContext& workbench) {
  return std::make_unique<BenchmarkTool>(workbench);
}

}  // namespace app::ui
