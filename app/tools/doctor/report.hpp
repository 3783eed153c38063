#pragma once

// Puts the results into words, which the command and the window both show.

#include "tools/doctor/probe_runner.hpp"

namespace app::doctor {

enum class Severity { none, good, note, bad };

struct Row {
  Severity severity = Severity::none;
  std::string label;
  std::string text;
  /// These lines go below the text.
  std::vector<std::string> details;
};

struct Section {
  std::string title;
  std::vector<Row> rows;
};

struct Report {
  Severity severity = Severity::none;
  std::string verdict;
  std::vector<Section> sections;
};

Report make_report(const Results& results);

std::string report_text(const Report& report);
std::string results_json(const Results& results);

}  // namespace app::doctor
