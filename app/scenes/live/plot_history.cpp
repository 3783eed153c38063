#include "scenes/live/plot_history.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace app::live {

void PlotHistory::follow(const tandem::detail::protocol::Plot& plot) {
  const std::uint64_t end = plot.count;
  const std::size_t size = plot.ring.size();
  for (std::uint64_t step = std::max(count_, end > size ? end - size : 0); step < end; ++step) {
    const double value = plot.ring[step % size];
    if (plot.count >= step + size) continue;  // The job may have written over it.
    last_ = value;
    const Point point{step, std::isfinite(value) ? value : NAN};
    add({point, point});
    while (runs_.size() > most_runs) {
      run_length_ *= 2;
      for (const Run& run : std::exchange(runs_, {})) add(run);
    }
  }
  count_ = end;
}

void PlotHistory::add(const Run& run) {
  if (runs_.empty() || runs_.back().least.step / run_length_ != run.least.step / run_length_) {
    runs_.push_back(run);
    return;
  }
  auto& [least, greatest] = runs_.back();
  if (std::isnan(least.value) || run.least.value < least.value) least = run.least;
  if (std::isnan(greatest.value) || run.greatest.value > greatest.value) greatest = run.greatest;
}

PlotHistory::Points PlotHistory::points() const {
  Points points;
  for (const Run& run : runs_) {
    const auto [first, second] = std::ranges::minmax({run.least, run.greatest}, {}, &Point::step);
    for (const Point& point : {first, second}) {
      points.steps.push_back(static_cast<double>(point.step));
      points.values.push_back(point.value);
      if (first.step == second.step) break;
    }
  }
  return points;
}

}  // namespace app::live
