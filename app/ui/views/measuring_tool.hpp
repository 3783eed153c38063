#pragma once

#include "tools/bench/benchmark.hpp"
#include "ui/views/tool.hpp"

namespace app::ui {

/// `tandem bench` in the window: a progress bar above the results so far. Finished results are
/// kept when it closes.
class MeasuringTool : public Tool {
 public:
  using Tool::Tool;

  [[nodiscard]] bool busy() const final { return !benchmark_ || !benchmark_->done(); }
  void draw() final;
  void advance() final;
  void close() final;

 private:
  [[nodiscard]] virtual std::unique_ptr<Benchmark> start() = 0;
  virtual void draw_results(const BenchResults& results) = 0;

  std::unique_ptr<Benchmark> benchmark_;
};

}  // namespace app::ui
