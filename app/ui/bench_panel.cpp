#include "ui/bench_panel.hpp"

#include <algorithm>
#include <format>

#include "scenes/scenes.hpp"
#include "ui/panels.hpp"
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
        {row.route,
         row.pace.frame_us,
         {{1, row.naive ? ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled) : colours::hand_over}},
         describe(row.pace) + (row.naive ? "\nA naive pattern, for comparison" : "")});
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

void draw_results(const BenchResults& results) {
  ImGui::PushTextWrapPos();
  if (!results.recommendation.empty()) text(results.recommendation);
  ImGui::PopTextWrapPos();
  text("Time per frame, shared out as", ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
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

}  // namespace

void BenchPanel::open(const RunOptions& options) {
  open_ = true;
  options_ = options;
}

void BenchPanel::start() {
  std::vector<Request> requests;
  for (const Scene& scene : built_in_scenes())
    requests.push_back({.scene = &scene, .viewport = {}, .options = options_});
  benchmark_ = std::make_unique<Benchmark>(devices_, requests, all_routes(), true);
}

void BenchPanel::advance() {
  try {
    if (measuring()) benchmark_->advance();
    if (open_ && !benchmark_) start();
  } catch (...) {
    open_ = false;
    benchmark_.reset();
    throw;
  }
  if (!open_ && benchmark_ && !benchmark_->done()) benchmark_.reset();
}

void BenchPanel::draw() {
  if (!open_ || !benchmark_) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.03F, 0.035F, 0.05F, 1});
  begin_panel("benchmark", {em(sidebar_width), 0},
              {screen.x - em(sidebar_width), screen.y - em(status_height)});
  ImGui::PopStyleColor();
  const BenchResults& results = benchmark_->results();
  if (ImGui::Button(measuring() ? "Stop" : "Close") || ImGui::IsKeyPressed(ImGuiKey_Escape))
    open_ = false;
  ImGui::SameLine();
  bool again = false;
  if (benchmark_->done()) {
    again = ImGui::Button("Run again");
    ImGui::SameLine(0, em(1));
    text(std::format("{}  ·  a plain copy moves {:.0f} GB/s", results.gpu,
                     results.copy_bytes_per_second / 1e9));
  } else {
    ImGui::ProgressBar(static_cast<float>(benchmark_->progress()), {-FLT_MIN, 0},
                       benchmark_->activity().c_str());
  }
  draw_results(results);
  ImGui::End();
  if (again) benchmark_.reset();
}

}  // namespace app::ui
