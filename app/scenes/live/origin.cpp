#include "scenes/live/origin.hpp"

#include <algorithm>
#include <cmath>

#include "scenes/view/precision.hpp"

namespace app::live {

std::optional<Array> make_sample(const Description& description) {
  const auto& values = description.parts[tandem::detail::protocol::values];
  if (description.is_empty() || !values || values->scalar != Scalar::f64) return std::nullopt;
  const view::Reading reading = view::read_shape(values->shape, description.kind);
  if (reading.kind != view::ViewKind::points && reading.kind != view::ViewKind::mesh)
    return std::nullopt;
  return Array(Scalar::f64, {std::min<std::size_t>(reading.shape.front(), 1000), reading.channels});
}

std::vector<double> choose_origin(const Array& sample, const std::vector<double>& last) {
  // Within this many spreads of the origin, a float resolves a spread into 10,000 steps.
  constexpr double reach = 1000;
  const view::CloudPlace place = view::place_of(sample);
  const auto is_near = [&](double first, double second) {
    return std::abs(first - second) <= reach * place.spread;
  };
  if (place.spread == 0 || is_near(place.distance, 0)) return {};
  return std::ranges::equal(place.center, last, is_near) ? last : place.center;
}

void subtract_origin(std::span<double> positions, const std::vector<double>& origin) {
  for (std::size_t row = 0; row < positions.size(); row += origin.size()) {
    for (std::size_t axis = 0; axis < origin.size(); ++axis) positions[row + axis] -= origin[axis];
  }
}

}  // namespace app::live
