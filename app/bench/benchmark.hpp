#pragma once

#include <deque>

#include "bench/results.hpp"
#include "engine/simulation.hpp"

namespace app {

/// Measures scenes and hand-overs on several routes, in short tasks so that a caller can show
/// progress or stop. Routes take turns, so that a GPU that warms up favours none of them.
class Benchmark {
 public:
  /// Routes that cannot run, or that run on another GPU than the first, are listed as skipped. A
  /// request with an empty viewport gets one that suits the device.
  Benchmark(Devices& devices, const std::vector<Request>& requests,
            const std::vector<const Route*>& routes, bool sweep_hand_over);

  [[nodiscard]] bool done() const { return next_ == tasks_.size(); }
  /// From 0 to 1.
  [[nodiscard]] double progress() const {
    return static_cast<double>(next_) / static_cast<double>(tasks_.size());
  }
  /// What the next call of advance() measures.
  [[nodiscard]] const std::string& activity() const { return tasks_.at(next_).activity; }
  void advance() { tasks_.at(next_++).run(); }

  [[nodiscard]] const BenchResults& results() const { return results_; }

 private:
  struct Task {
    std::string activity;
    std::function<void()> run;
  };

  /// One route's simulation, and its measurements from each round so far.
  struct Contender {
    std::unique_ptr<Simulation> simulation;
    std::vector<std::vector<double>> latencies;
    std::vector<Timing> stages;
    std::vector<double> kernels;
  };

  using Step = std::function<void(Contender&)>;

  void add_contest(const std::string& title, const Request& request,
                   const std::vector<const Route*>& routes, const Step& measure,
                   const Step& report);
  void add_copy();
  void add_scene(const Request& request);
  void add_hand_overs();

  Devices& devices_;
  std::vector<const Route*> routes_;
  std::deque<Route> naive_routes_;
  std::vector<Task> tasks_;
  std::size_t next_ = 0;
  BenchResults results_;
};

}  // namespace app
