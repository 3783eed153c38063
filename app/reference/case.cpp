#include "reference/case.hpp"

#include <cmath>

namespace app {

std::vector<Case> cases_of(const Scene& scene) {
  static const std::map<std::string, std::vector<Case> (*)()> cases{
      {"galaxy", galaxy_cases}, {"fluid", fluid_cases},     {"waves", waves_cases},
      {"lens", lens_cases},     {"fractal", fractal_cases},
  };
  return cases.at(scene.name)();
}

double relative_l2(std::span<const double> actual, std::span<const double> expected) {
  if (actual.size() != expected.size()) return INFINITY;
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    difference += (actual[i] - expected[i]) * (actual[i] - expected[i]);
    norm += expected[i] * expected[i];
  }
  return std::sqrt(norm > 0 ? difference / norm : difference);
}

std::vector<double> to_doubles(const Array& array) {
  std::vector<double> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.at(i);
  return values;
}

}  // namespace app
