#pragma once

#include "engine/simulation.hpp"

namespace app {

struct ResourceError {
  std::string name;
  /// The largest absolute difference of an element: infinite if only one side has a NaN.
  double error = 0;
  /// The largest absolute value, to compare the error with.
  double scale = 0;
};

ResourceError largest_error(const std::string& name, const Array& first, const Array& second);

/// Returns a heat map of two rgba8 pictures' differences, on a logarithmic scale from 0 to 255
/// levels.
Array difference_map(const Array& first, const Array& second);

/// Runs a simulation's scene on a second backend, from the same state and with the same input.
class ComparisonRun {
 public:
  /// `leader` must outlive it.
  ComparisonRun(Simulation& leader, const BackendInfo& backend_info);

  /// Returns false once the leader has been rebuilt or stepped alone. A new ComparisonRun must then
  /// take over.
  [[nodiscard]] bool in_step() const;
  /// Runs the frame that the leader has just run.
  void follow(bool advance, const Pointer& pointer);

  /// Returns the error of each resource that can be dumped.
  [[nodiscard]] std::vector<ResourceError> errors();
  [[nodiscard]] Simulation& simulation() { return follower_; }
  [[nodiscard]] std::uint64_t first_step() const { return first_step_; }

 private:
  Simulation& leader_;
  std::uint64_t leader_builds_;
  std::uint64_t first_step_;
  Simulation follower_;
};

}  // namespace app
