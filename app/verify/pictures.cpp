#include "verify/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace app {

PictureComparison compare_pictures(const Array& actual, const Array& expected) {
  constexpr double far_off = 16;
  if (actual.shape != expected.shape) throw std::runtime_error("the pictures differ in size");
  Array difference(Scalar::u8, actual.shape);
  const std::size_t pixels = actual.size() / 4;
  double sum = 0;
  double outliers = 0;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    double worst = 0;
    for (std::size_t i = 4 * pixel; i < 4 * pixel + 4; ++i) {
      const double levels = std::abs(actual.at(i) - expected.at(i));
      difference.set(i, i % 4 == 3 ? 255 : 8 * levels);
      worst = std::max(worst, levels);
    }
    sum += worst;
    outliers += worst > far_off ? 1 : 0;
  }
  const auto count = static_cast<double>(pixels);
  return {{{"picture", sum / count, 1.0}, {"outliers", outliers / count, 0.005}},
          std::move(difference)};
}

}  // namespace app
