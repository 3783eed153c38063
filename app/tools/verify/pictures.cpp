

#include <algorithm>
#include <cmath>
#include <format>

#include "tools/verify/arrays.hpp"

namespace app {

ArrayComparison compare_pictures(const Array& actual, const Array& expected,
                                 std::optional<double> outliers) {
  constexpr double far_off = 16;
  if (actual.shape != expected.shape)
    return {{{"picture shape", INFINITY, 0,
              std::format("it is {} instead of {}", to_string(actual.shape),
                          to_string(expected.shape))}}};
  Array difference(Scalar::u8, actual.shape);
  const std::size_t pixels = actual.size() / 4;
  double sum = 0;
  double far_pixels = 0;
  double worst_levels = 0;
  std::size_t worst_pixel = 0;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    double worst = 0;
    for (std::size_t i = 4 * pixel; i < 4 * pixel + 4; ++i) {
      const double levels = std::abs(actual.at(i) - expected.at(i));
      difference.set(i, i % 4 == 3 ? 255 : 8 * levels);
      worst = std::max(worst, levels);
    }
    sum += worst;
    far_pixels += worst > far_off ? 1 : 0;
    if (worst > worst_levels) {
      worst_levels = worst;
      worst_pixel = pixel;
    }
  }
  const auto count = static_cast<double>(pixels);
  const std::size_t width = actual.shape.size() > 2 ? actual.shape[actual.shape.size() - 2] : 1;
  const std::string note =
      std::format("the worst pixel is in row {} and column {} and is {} levels off",
                  worst_pixel / width, worst_pixel % width, worst_levels);
  ArrayComparison found{{{"picture", sum / count, 1.0, note},
                         {"outliers", far_pixels / count, outliers.value_or(0.005), note}}};
  if (!all_pass(found.measures)) found.difference = std::move(difference);
  return found;
}

}  // namespace app
