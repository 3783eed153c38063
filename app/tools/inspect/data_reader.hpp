#pragma once

#include <cmath>

#include "backends/backend.hpp"
#include "tools/inspect/series.hpp"

namespace app {

struct Statistics {
  /// These three cover the finite numbers, and are NaN if there are none.
  double min = NAN;
  double max = NAN;
  double mean = NAN;
  std::size_t nans = 0;
  std::size_t infinities = 0;
  /// The counts of the finite numbers. Bin i starts at `first_edge + i * bin_width`.
  std::vector<double> histogram;
  double first_edge = 0;
  double bin_width = 1;
};

/// A rectangle of elements within one slice of a series.
struct Region {
  Series series;
  std::size_t first_element = 0;
  unsigned columns = 1;
  unsigned rows = 1;

  bool operator==(const Region&) const = default;
  [[nodiscard]] unsigned numbers() const { return columns * rows * series.channels; }
};

struct DataQuery {
  std::vector<Series> measured;
  std::vector<Region> regions;

  bool operator==(const DataQuery&) const = default;
};

/// Holds a result for each item of a query. A region's numbers come row by row.
struct DataAnswer {
  std::vector<Statistics> statistics;
  std::vector<std::vector<double>> regions;
};

/// Measures and samples a plan's resources on the GPU, and reads back only the results.
class DataReader {
 public:
  /// One query can measure this many series, and its regions can hold this many numbers together.
  static constexpr unsigned most_series = 64;
  static constexpr unsigned most_numbers = 8192;

  /// Adds kernels that can read the resources of `series` to the plan.
  DataReader(Plan& plan, const std::vector<Series>& series);

  /// Tells whether the series is small enough for the kernels' 32-bit indices.
  static bool can_read(const Series& series);

  /// Runs the query as a further part of the backend's latest frame, so it sees that frame's
  /// outputs, and waits for the answer. `more` can record other passes to run with it.
  DataAnswer read(Backend& backend, const DeviceTraits& device, const DataQuery& query,
                  const std::function<void(Frame&)>& more = {}) const;

 private:
  void record(const DataQuery& query, Frame& frame) const;

  ResourceId results_ = 0;
  std::map<ResourceId, KernelId> kernels_;
};

}  // namespace app
