#include "ui/views/measuring_tool.hpp"

#include <format>

#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {

void MeasuringTool::draw() {
  if (!benchmark_) return;
  const BenchResults& results = benchmark_->results();
  if (ImGui::Button(busy() ? "Stop" : "Close")) bench.controls.view = View::scene;
  ImGui::SameLine();
  bool again = false;
  if (benchmark_->done()) {
    again = ImGui::Button("Run again");
    ImGui::SameLine(0, em(1));
    text(std::format("{}  ·  a plain copy moves {:.0f} GB/s", results.gpu,
                     results.copy_bytes_per_second / 1e9));
  } else {
    progress_bar(*benchmark_);
  }
  draw_results(results);
  if (again) benchmark_.reset();
}

void MeasuringTool::advance() {
  if (!benchmark_) {
    benchmark_ = start();
  } else if (!benchmark_->done()) {
    benchmark_->advance();
  }
}

void MeasuringTool::close() {
  if (busy()) benchmark_.reset();
}

}  // namespace app::ui
