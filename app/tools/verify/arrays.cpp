#include "tools/verify/arrays.hpp"

#include <cfloat>
#include <cmath>
#include <ranges>
#include <tuple>
#include <utility>

#include "data/struct_type.hpp"
#include "support/text.hpp"
#include "tools/verify/matching.hpp"

namespace app {
namespace {

/// Rounding errors are uneven, so by default one value may be this much further off than the norm.
constexpr double element_factor = 20;

bool holds_integers(const Array& array) {
  return array.scalar == Scalar::i32 || array.scalar == Scalar::u32;
}

/// Returns a flat index as NumPy would spell it, such as "[3, 1]".
std::string index_text(std::size_t index, ArrayShape shape) {
  for (std::size_t& axis : std::views::reverse(shape)) {
    const std::size_t side = axis;
    axis = index % side;
    index /= side;
  }
  return std::format("[{}]", join(shape, ", "));
}

std::string value_text(const Array& array, std::size_t index) {
  const double value = array.at(index);
  if (array.scalar == Scalar::f64) return std::format("{}", value);
  return holds_integers(array) ? std::format("{:.0f}", value)
                               : std::format("{}", static_cast<float>(value));
}

std::string element_text(const Array& actual, const Array& expected, std::size_t index) {
  return std::format("element {} is {} instead of {}", index_text(index, actual.shape),
                     value_text(actual, index), value_text(expected, index));
}

/// Returns the 95th percentile of the nonzero magnitudes, which a few huge values cannot raise.
double typical_magnitude(const Array& array) {
  std::vector<double> magnitudes;
  for (std::size_t i = 0, count = array.size(); i < count; ++i) {
    if (const double value = array.at(i); value != 0 && std::isfinite(value))
      magnitudes.push_back(std::abs(value));
  }
  if (magnitudes.empty()) return 1;
  const auto place = magnitudes.begin() + (std::ssize(magnitudes) - 1) * 19 / 20;
  std::ranges::nth_element(magnitudes, place);
  return *place;
}

/// Returns the gap between neighboring values of a narrow format, near `magnitude`. The slightest
/// difference before a store can make results that far apart.
double rounding_step(Scalar scalar, double magnitude) {
  if (scalar == Scalar::f16) return std::ldexp(1.0, std::max(std::ilogb(magnitude), -14) - 10);
  return scalar == Scalar::u8 ? 1 : 0;
}

struct Limits {
  double norm = 0;
  double element = 0;
  double outliers = 0;
};

Limits limits_for(const Array& array, const ResourceTolerance& own, const Tolerances& scene) {
  const double outliers = own.outliers.value_or(0);
  if (holds_integers(array) && !own.tolerance && !own.element_tolerance) return {0, 0, outliers};
  const double norm = own.tolerance.value_or(
      holds_integers(array) ? own.element_tolerance.value_or(0) : scene.tolerance);
  const double element = own.tolerance ? element_factor * norm
                                       : scene.element_tolerance.value_or(element_factor * norm);
  return {norm, own.element_tolerance.value_or(element), outliers};
}

/// Two arrays whose elements correspond, and the error of each value.
class Difference {
 public:
  Difference(const Array& actual, const Array& expected, const ResourceInfo& resource,
             Limits limits, double typical)
      : actual_(actual),
        expected_(expected),
        resource_(resource),
        limits_(limits),
        typical_(typical) {}

  [[nodiscard]] std::vector<Measure> measures() const {
    double squares = 0;
    double norm = 0;
    double beyond = 0;
    Error worst{0, 0};
    std::size_t worst_index = 0;
    const std::size_t count = actual_.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Error error = error_at(i);
      if (std::tie(error.relative, error.absolute) > std::tie(worst.relative, worst.absolute)) {
        worst = error;
        worst_index = i;
      }
      if (error.relative > limits_.element) {
        ++beyond;
        if (limits_.outliers > 0) continue;
      }
      squares += error.absolute * error.absolute;
      norm += expected_.at(i) * expected_.at(i);
    }
    const std::string note = "the worst " + element_text(actual_, expected_, worst_index);
    const Measure outliers{"outliers", beyond / static_cast<double>(count), limits_.outliers, note};
    if (exact())
      return {limits_.outliers > 0 ? outliers : Measure{"unequal values", beyond, 0, note}};
    const Measure element =
        limits_.outliers > 0 ? outliers : Measure{"element", worst.relative, limits_.element, note};
    return {{"", std::sqrt(norm > 0 ? squares / norm : squares), limits_.norm,
             element.passes() ? note : ""},
            element};
  }

  /// Returns one pixel for each element: red past the limit, and gray in proportion below it.
  [[nodiscard]] Array picture() const {
    constexpr std::size_t longest_side = 32768;
    const std::size_t elements = actual_.size() / resource_.channels;
    const std::size_t axes = actual_.shape.size() - (resource_.channels > 1 ? 1 : 0);
    std::size_t width = actual_.shape.at(axes - 1);
    if (axes == 1 || std::max(width, elements / width) > longest_side)
      width = static_cast<std::size_t>(std::ceil(std::sqrt(elements)));
    Array pixels(Scalar::u8, {(elements + width - 1) / width, width, 4});
    for (std::size_t element = 0; element < elements; ++element) {
      double error = 0;
      for (unsigned channel = 0; channel < resource_.channels; ++channel)
        error = std::max(error, error_at(element * resource_.channels + channel).relative);
      const bool beyond = error > limits_.element;
      const double gray = beyond || error == 0 ? 0 : 200 * std::sqrt(error / limits_.element);
      const std::array color{beyond ? 255 : gray, gray, gray, 255.0};
      for (std::size_t i = 0; i < color.size(); ++i) pixels.set(4 * element + i, color.at(i));
    }
    return pixels;
  }

 private:
  struct Error {
    double absolute;
    double relative;
  };

  [[nodiscard]] bool exact() const {
    return holds_integers(actual_) && limits_.norm == 0 && limits_.element == 0;
  }

  [[nodiscard]] Error error_at(std::size_t index) const {
    const double got = actual_.at(index);
    const double wanted = expected_.at(index);
    const double whole = std::abs(got - wanted);
    if (whole == 0 || exact()) return {whole, whole};
    const double step =
        limits_.element == 0
            ? 0
            : rounding_step(actual_.scalar, std::max(std::abs(got), std::abs(wanted)));
    const double excess = std::max(whole - step, 0.0);
    // In state, a difference of one rounding step carries over to later steps, so its norm counts
    // it.
    return {resource_.role == Role::state ? whole : excess,
            excess / std::max(std::abs(wanted), typical_)};
  }

  const Array& actual_;
  const Array& expected_;
  const ResourceInfo& resource_;
  Limits limits_;
  double typical_;
};

std::optional<std::size_t> first_non_finite(const Array& array) {
  if (array.scalar != Scalar::f64) return first_beyond(array, FLT_MAX);
  const std::span values = array.as<double>();
  const auto found = std::ranges::find_if(values, [](double each) { return !std::isfinite(each); });
  if (found == values.end()) return std::nullopt;
  return found - values.begin();
}

/// Returns the failure that keeps two arrays from being compared value by value, if there is one.
std::optional<Measure> find_obstacle(const Array& actual, const Array& expected) {
  if (actual.shape != expected.shape) {
    return Measure{
        "shape", INFINITY, 0,
        std::format("it is {} instead of {}", to_string(actual.shape), to_string(expected.shape))};
  }
  if (actual.scalar != expected.scalar)
    return Measure{"type", INFINITY, 0, "the two hold different types of number"};
  for (const Array* array : {&actual, &expected}) {
    if (const auto index = first_non_finite(*array)) {
      return Measure{
          "NaN or infinity", INFINITY, 0,
          std::format("element {} is {}, and {} was expected", index_text(*index, actual.shape),
                      value_text(actual, *index), value_text(expected, *index))};
    }
  }
  return std::nullopt;
}

/// Returns all the values of each struct side by side, in units of their field's typical magnitude
/// in `scales`.
Array scaled_values(const Array& structs, const Array& scales, const StructType& type) {
  std::size_t values = 0;
  for (const StructField& field : type.fields) values += field.values();
  Array scaled(Scalar::f64, {structs.size() / structs.shape.back(), values});
  for (std::size_t first = 0; const StructField& field : type.fields) {
    const Array own = field_of(structs, field);
    const double unit = typical_magnitude(field_of(scales, field));
    for (std::size_t i = 0; i < own.size(); ++i) {
      const double value = own.at(i) / unit;
      scaled.set(i / field.values() * values + first + i % field.values(),
                 std::isfinite(value) ? value : 0);
    }
    first += field.values();
  }
  return scaled;
}

/// Compares each field as an array of its own type, and leaves the padding out.
ArrayComparison compare_structs(const Array& actual, Array expected, const ResourceInfo& resource,
                                Tolerances tolerances) {
  const StructType& type = *resource.structure;
  if (ResourceTolerance& own = tolerances.resources[resource.name];
      std::exchange(own.unordered, false)) {
    const Array wanted = scaled_values(expected, expected, type);
    const Limits limits = limits_for(wanted, own, tolerances);
    const auto misses = limits.outliers * static_cast<double>(wanted.shape.front());
    expected =
        reorder(expected, pair_elements(scaled_values(actual, expected, type), wanted,
                                        static_cast<unsigned>(wanted.shape.back()),
                                        {limits.element, 1, static_cast<std::size_t>(misses)}));
  }
  ArrayComparison all;
  for (const StructField& field : type.fields) {
    const ResourceInfo part{resource.name, resource.role, static_cast<unsigned>(field.values())};
    // The difference's picture takes the values of one element along one axis.
    const auto values_in = [&](const Array& structs) {
      Array values = field_of(structs, field);
      values.shape.resize(structs.shape.size() - 1);
      if (part.channels > 1) values.shape.push_back(part.channels);
      return values;
    };
    ArrayComparison found =
        compare_arrays(values_in(actual), values_in(expected), part, tolerances);
    for (Measure& measure : found.measures) {
      measure.name =
          std::format("field '{}'{}{}", field.name, measure.name.empty() ? "" : " ", measure.name);
      all.measures.push_back(std::move(measure));
    }
    if (all.difference.bytes.empty()) all.difference = std::move(found.difference);
  }
  return all;
}

}  // namespace

ArrayComparison compare_arrays(const Array& actual, const Array& expected,
                               const ResourceInfo& resource, const Tolerances& tolerances) {
  if (const auto obstacle = find_obstacle(actual, expected)) return {{*obstacle}};
  if (resource.structure != nullptr) return compare_structs(actual, expected, resource, tolerances);
  if (resource.kind == Kind::buffer && actual.scalar == Scalar::u8) {
    // A buffer's bytes are integers, and not levels of color.
    return compare_arrays(convert(actual, Scalar::u32, Bytes::numbers),
                          convert(expected, Scalar::u32, Bytes::numbers), resource, tolerances);
  }
  const ResourceTolerance own = tolerances.of(resource.name);
  const Limits limits = limits_for(actual, own, tolerances);
  if (actual.bytes == expected.bytes) return {{{"", 0, limits.norm}}};

  const double typical = typical_magnitude(expected);
  Array matched;
  if (own.unordered) {
    const double step =
        limits.element == 0 ? 0 : 2 * rounding_step(expected.scalar, typical) / typical;
    const std::size_t elements = actual.size() / resource.channels;
    matched = reorder(
        expected,
        pair_elements(actual, expected, resource.channels,
                      {limits.element + step, typical,
                       static_cast<std::size_t>(limits.outliers * static_cast<double>(elements))}));
  }
  const Array& wanted = own.unordered ? matched : expected;

  if (actual.scalar == Scalar::u8 && resource.role == Role::output && !own.tolerance &&
      !own.element_tolerance)
    return compare_pictures(actual, wanted, own.outliers);
  const Difference difference(actual, wanted, resource, limits, typical);
  ArrayComparison comparison{difference.measures()};
  if (!all_pass(comparison.measures)) comparison.difference = difference.picture();
  return comparison;
}

}  // namespace app
