#include <algorithm>

#include "tools/doctor/report.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/views/tool.hpp"

namespace app::ui {
namespace {

using doctor::Severity;

ImVec4 colour_of(Severity severity) {
  switch (severity) {
    case Severity::good: return colours::compute;
    case Severity::note: return colours::warning;
    case Severity::bad: return colours::error;
    case Severity::none: break;
  }
  return ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
}

void draw_row(const doctor::Row& row) {
  const float start = ImGui::GetCursorPosX();
  text(row.label, colour_of(row.severity));
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + em(8));
  ImGui::BeginGroup();
  ImGui::PushTextWrapPos();
  text(row.text);
  for (const std::string& detail : row.details) {
    // A finding's first detail is its remedy, which matters most.
    if (row.severity != Severity::none && &detail == &row.details.front()) {
      text(detail, colours::compute);
    } else {
      hint(detail);
    }
  }
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
}

void draw_sections(const doctor::Report& report) {
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.25F));
  ImGui::BeginChild("report");
  for (const doctor::Section& section : report.sections) {
    heading(section.title.c_str());
    std::ranges::for_each(section.rows, draw_row);
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

/// `tandem doctor` in the window. A finished report is kept when it closes.
class DoctorTool final : public Tool {
 public:
  using Tool::Tool;

  [[nodiscard]] bool busy() const override { return !report_; }

  void draw() override {
    if (ImGui::Button(busy() ? "Stop" : "Close")) bench.controls.view = View::scene;
    ImGui::SameLine();
    if (!report_) {
      draw_progress();
      return;
    }
    const bool again = ImGui::Button("Run again");
    ImGui::SameLine();
    if (choice_button("Copy report", false)) {
      ImGui::SetClipboardText(report_text(*report_).c_str());
      bench.controls.notice = {"Copied the report"};
    }
    tooltip("The text that 'tandem doctor' prints");
    ImGui::SameLine(0, em(1));
    text(report_->verdict, colour_of(report_->severity));
    draw_sections(*report_);
    if (again) report_.reset();
  }

  void advance() override {
    if (report_) return;
    if (!probe_runner_) probe_runner_.emplace();
    if (const std::optional<doctor::Results> results = probe_runner_->poll()) {
      report_ = make_report(*results);
      probe_runner_.reset();
    }
  }

  void close() override { probe_runner_.reset(); }

 private:
  void draw_progress() const {
    progress_bar(probe_runner_ ? probe_runner_->progress() : 0,
                 "Trying each backend in a process of its own");
    if (probe_runner_) hint("Waiting for " + probe_runner_->awaited());
  }

  std::optional<doctor::ProbeRunner> probe_runner_;
  std::optional<doctor::Report> report_;
};

}  // namespace

std::unique_ptr<Tool> make_doctor_tool(const ToolContext& workbench) {
  return std::make_unique<DoctorTool>(workbench);
}

}  // namespace app::ui
