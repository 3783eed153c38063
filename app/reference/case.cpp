#include "reference/case.hpp"

#include <cmath>

namespace app {
namespace {

/// A user's scene has no reference: the backends judge each other, and NaN would hide a difference.
Case cross_check_case(const CrossCheck& check) {
  const auto judge = [](const Trial& trial) {
    double count = 0;
    for (const auto& [name, array] : trial.after) {
      for (const double value : to_doubles(array)) count += std::isfinite(value) ? 0 : 1;
    }
    return std::vector<Measure>{{"NaN or infinite values", count}};
  };
  return {.name = std::to_string(check.steps) + (check.steps == 1 ? " step" : " steps"),
          .settings = check.settings,
          .steps = check.steps,
          .judge = judge,
          .agreement = check.tolerance};
}

template <class Real>
double relative_distance(std::span<const Real> actual, std::span<const Real> expected) {
  if (actual.size() != expected.size()) return INFINITY;
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double wanted = expected[i];
    difference += (actual[i] - wanted) * (actual[i] - wanted);
    norm += wanted * wanted;
  }
  return std::sqrt(norm > 0 ? difference / norm : difference);
}

}  // namespace

std::vector<Case> cases_of(const Scene& scene) {
  if (scene.origin) return {cross_check_case(scene.origin->cross_check)};
  static const std::map<std::string, std::vector<Case> (*)()> cases{
      {"galaxy", galaxy_cases}, {"fluid", fluid_cases},     {"waves", waves_cases},
      {"lens", lens_cases},     {"fractal", fractal_cases},
  };
  return cases.at(scene.name)();
}

double relative_l2(std::span<const double> actual, std::span<const double> expected) {
  return relative_distance(actual, expected);
}

double relative_l2(const Array& actual, const Array& expected) {
  if (actual.scalar == Scalar::f32 && expected.scalar == Scalar::f32)
    return relative_distance(actual.as<float>(), expected.as<float>());  // spares two large copies
  return relative_distance<double>(to_doubles(actual), to_doubles(expected));
}

std::vector<double> to_doubles(const Array& array) {
  std::vector<double> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.at(i);
  return values;
}

}  // namespace app
