#pragma once

#include "tools/verify/trial.hpp"

namespace app {

struct ArrayComparison {
  std::vector<Measure> measures;
  /// A picture of where the arrays differ. It is empty if they agree or cannot be compared.
  Array difference;
};

/// Compares two versions of a resource as `tolerances` says. NaN and infinity fail on either side.
ArrayComparison compare_arrays(const Array& actual, const Array& expected,
                               const ResourceInfo& resource, const Tolerances& tolerances);

/// Compares two rgba8 pictures, and allows for drivers that round and rasterize differently.
/// `outliers` is the fraction of the pixels that may be far off. The difference is amplified
/// eightfold.
ArrayComparison compare_pictures(const Array& actual, const Array& expected,
                                 std::optional<double> outliers = {});

}  // namespace app
