#pragma once

#include "scenes/builtin/reference.hpp"

namespace app {

struct PictureComparison {
  std::vector<Measure> measures;
  /// This picture shows the difference, amplified eightfold.
  Array difference;
};

/// Compares two rgba8 pictures and allows for drivers that round and rasterize differently.
/// `outliers` is the fraction of the pixels that may be far off.
PictureComparison compare_pictures(const Array& actual, const Array& expected,
                                   std::optional<double> outliers = {});

}  // namespace app
