#pragma once

// The results in words, which the command and the window both show.

#include "tools/doctor/probe_runner.hpp"

namespace app::doctor {

enum class Timestamp { none, good, note, bad };

struct Row {
  Timestamp mark = Timestamp::none;
  std::string label;
  std::string text;
  /// Lesser lines below the text.
  std::vector<std::string> details;
};

struct Section {
  std::string title;
  std::vector<Row> rows;
};

struct Report {
  Timestamp mark = Timestamp::none;
  std::string verdict;
  std::vector<Section> sections;
};

Report make_report(const Results& results);

std::string report_text(const Report& report);
std::string results_json(const Results& results);

}  // namespace app::doctor
