#pragma once

#include <tandem/detail/viewer_protocol.hpp>

#include <vector>

namespace app::live {

/// Keeps a plot of any length in bounded memory. A long one keeps only the least and the greatest
/// value of each run of steps, so that no spike is lost.
class PlotHistory {
 public:
  /// Each is in the order of the steps. A value that is not finite leaves a gap.
  struct Points {
    std::vector<double> steps;
    std::vector<double> values;
  };

  static constexpr std::size_t most_runs = 2048;

  /// Takes the values that the job has appended since the last call.
  void follow(const tandem::detail::protocol::Plot& plot);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double last() const { return last_; }
  [[nodiscard]] Points points() const;

 private:
  struct Point {
    std::uint64_t step;
    double value;
  };
  struct Run {
    Point least;
    Point greatest;
  };

  void add(const Run& run);

  std::vector<Run> runs_;
  std::uint64_t run_length_ = 1;
  std::uint64_t count_ = 0;
  double last_ = 0;
};

}  // namespace app::live
