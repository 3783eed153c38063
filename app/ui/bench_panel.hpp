#pragma once

#include "bench/benchmark.hpp"

namespace app::ui {

/// `tandem bench` in the window: a progress bar, then bar charts.
class BenchPanel {
 public:
  explicit BenchPanel(Devices& devices) : devices_(devices) {}

  /// Shows the panel, and starts measuring unless there are results.
  void open(const RunOptions& options);
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool measuring() const { return open_ && benchmark_ && !benchmark_->done(); }

  /// Call it between frames: it uses the GPU.
  void advance();
  /// Covers the picture.
  void draw();

 private:
  void start();

  Devices& devices_;
  RunOptions options_;
  std::unique_ptr<Benchmark> benchmark_;
  bool open_ = false;
};

}  // namespace app::ui
