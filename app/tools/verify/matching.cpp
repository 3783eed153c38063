#include "tools/verify/matching.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

namespace app {
namespace {

/// Elements are sorted by a weighted sum of their channels. Sorting by the first channel would not
/// do, since many elements may share that. These ratios keep the points of a regular grid apart.
double weight_of(std::size_t channel) {
  constexpr std::array weights{0.3819660, 0.2928932, 0.1830127, 0.1421281};
  const std::size_t round = channel / weights.size();
  return weights.at(channel % weights.size()) / std::sqrt(1.0 + static_cast<double>(round));
}

constexpr std::size_t unpaired = SIZE_MAX;

struct Element {
  double key = 0;
  std::span<const double> values;
  std::size_t index = 0;
};

/// The array holds doubles, and must outlive the result.
std::vector<Element> sorted_elements(const Array& array, unsigned channels) {
  std::vector<Element> elements(array.size() / channels);
  for (std::size_t index = 0; index < elements.size(); ++index) {
    Element& element =
        elements[index] = {0, array.as<double>().subspan(index * channels, channels), index};
    for (unsigned channel = 0; channel < channels; ++channel)
      element.key += weight_of(channel) * element.values[channel];
  }
  std::ranges::sort(elements, [](const Element& a, const Element& b) {
    return a.key != b.key ? a.key < b.key
                          : std::ranges::lexicographical_compare(a.values, b.values);
  });
  return elements;
}

/// The places from 0 to a count, of which those that were taken can be skipped quickly.
class FreePlaces {
 public:
  explicit FreePlaces(std::size_t count) : next_(count + 1) {
    std::iota(next_.begin(), next_.end(), 0);
  }

  /// Returns the first free place that is not before `place`, or else the count.
  std::size_t from(std::size_t place) {
    while (next_[place] != place) place = next_[place] = next_[next_[place]];
    return place;
  }
  void take(std::size_t place) { next_[place] = place + 1; }

 private:
  std::vector<std::size_t> next_;
};

struct Pairing {
  /// Gives each sorted actual element the place of its partner among the sorted expected ones.
  std::vector<std::size_t> partners;
  std::size_t misses = 0;
};

/// Gives each element the first free partner within the limits. The nearest one would be a worse
/// choice: where values lie closer than their rounding errors, it would leave earlier ones behind.
Pairing pair_within(const std::vector<Element>& actual, const std::vector<Element>& expected,
                    const MatchLimits& limits) {
  // The search goes on a little after it has failed, so that the report names the wrong elements.
  const std::size_t most_misses = limits.tolerance == 0 ? SIZE_MAX : limits.misses + 100;
  Pairing pairing{std::vector(actual.size(), unpaired), actual.size()};
  FreePlaces free(expected.size());
  for (std::size_t i = 0, missed = 0; i < actual.size() && missed <= most_misses; ++i) {
    const Element& own = actual[i];
    const auto reach = [&](double value) {
      return limits.tolerance * std::max(std::abs(value), limits.typical);
    };
    const auto is_near = [&](double value, double other) {
      return std::abs(other - value) <= reach(value);
    };
    double window = 0;
    for (std::size_t channel = 0; channel < own.values.size(); ++channel)
      window += weight_of(channel) * reach(own.values[channel]);
    const auto first = std::ranges::lower_bound(expected, own.key - window, {}, &Element::key);
    for (std::size_t place = free.from(static_cast<std::size_t>(first - expected.begin()));
         place < expected.size() && expected[place].key <= own.key + window;
         place = free.from(place + 1)) {
      if (!std::ranges::equal(own.values, expected[place].values, is_near)) continue;
      free.take(pairing.partners[i] = place);
      --pairing.misses;
      break;
    }
    if (pairing.partners[i] == unpaired) ++missed;
  }
  for (std::size_t& partner : pairing.partners) {
    if (partner == unpaired) free.take(partner = free.from(0));
  }
  return pairing;
}

}  // namespace

std::vector<std::size_t> pair_elements(const Array& actual, const Array& expected,
                                       unsigned channels, const MatchLimits& limits) {
  const Array own_values = convert(actual, Scalar::f64, Bytes::numbers);
  const Array other_values = convert(expected, Scalar::f64, Bytes::numbers);
  const std::vector<Element> own = sorted_elements(own_values, channels);
  const std::vector<Element> others = sorted_elements(other_values, channels);
  // The smallest tolerance that pairs the elements confuses the fewest neighbors.
  MatchLimits tried = limits;
  tried.tolerance = std::min<double>(FLT_EPSILON, limits.tolerance);
  Pairing best = pair_within(own, others, tried);
  while (best.misses > limits.misses && tried.tolerance < limits.tolerance) {
    tried.tolerance = std::min(4 * tried.tolerance, limits.tolerance);
    if (Pairing next = pair_within(own, others, tried); next.misses < best.misses)
      best = std::move(next);
  }
  std::vector<std::size_t> order(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) order[own[i].index] = others[best.partners[i]].index;
  return order;
}

Array reorder(const Array& array, const std::vector<std::size_t>& order) {
  Array reordered(array.scalar, array.shape);
  const std::size_t bytes = array.bytes.size() / order.size();
  for (std::size_t i = 0; i < order.size(); ++i)
    std::copy_n(&array.bytes[order[i] * bytes], bytes, &reordered.bytes[i * bytes]);
  return reordered;
}

}  // namespace app
