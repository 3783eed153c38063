#pragma once

// The parts of the Data view.

#include <imgui.h>

#include <deque>

#include "tools/inspect/data_passes.hpp"

namespace app::ui {

/// The newest statistics, by the name of their series.
using KnownStatistics = std::map<std::string, Statistics, std::less<>>;

/// Draws a row for each series, and for each channel of the chosen one. Adds the rows that can be
/// seen to `visible`, and changes `chosen` to the name of one that is clicked.
void series_list(const Plan& plan, const std::vector<Series>& all, const KnownStatistics& known,
                 std::string& chosen, std::vector<Series>& visible);

void histogram_plot(const Statistics& statistics, const Series& series, float height);

/// Some values after one step.
struct Sample {
  double step = 0;
  std::vector<double> values;
};

/// Draws a line for each of the samples' values.
void history_plot(const std::deque<Sample>& samples, const std::vector<std::string>& names);

/// A scrolling grid of a series' numbers. It needs only those that can be seen.
class NumberTable {
 public:
  struct Contents {
    const Series& series;
    const DataPictureStyle& style;
    /// Cells are tinted by their place in this range, if there is one.
    const Statistics* statistics;
    /// These are the numbers that were last read.
    const Region* region;
    std::span<const double> numbers;
    std::optional<std::size_t> marked;
  };
  struct Result {
    Region visible;
    std::optional<std::size_t> hovered;
    bool clicked = false;
  };

  Result draw(const Contents& contents, ImVec2 size);
  void scroll_to(const Series& series, std::size_t element);

 private:
  /// These are the first column and row that can be seen.
  std::array<int, 2> corner_{};
  std::array<float, 2> unused_wheel_{};
};

}  // namespace app::ui
