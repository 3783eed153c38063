#pragma once

#include "tools/verify/arrays.hpp"

namespace app {

/// Tells whether the scene's picture counts: the scene may leave it out, or the image that it
/// shows.
bool compares_picture(const std::vector<ResourceInfo>& resources, const Tolerances& tolerances);

/// Compares a run's snapshots with the expected ones: each resource, and the picture.
class Comparison {
 public:
  /// Both arguments must outlive the comparison.
  Comparison(const std::vector<ResourceInfo>& resources, const Tolerances& tolerances)
      : resources_(resources), tolerances_(tolerances) {}

  /// Throws if the snapshots have different resources, or if all of them are left out.
  void add(const Snapshot& actual, const Snapshot& expected);

  [[nodiscard]] bool failed() const { return !failures_.empty(); }

  /// Returns every failed measure, or else the one that came nearest to its limit. Writes a picture
  /// of each failure into verify-failures/, under a new name that starts with `title`.
  [[nodiscard]] std::vector<Measure> conclude(const std::string& title) const;

 private:
  struct Failure {
    std::string name;
    ArrayComparison found;
  };

  void judge(std::string name, ArrayComparison found);

  const std::vector<ResourceInfo>& resources_;
  const Tolerances& tolerances_;
  std::optional<Measure> nearest_;
  std::vector<Failure> failures_;
};

}  // namespace app
