#include "scenes/view/precision.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "data/batches.hpp"
#include "support/text.hpp"

namespace app::view {
namespace {

/// Calls `work` on all cores with runs of the array's values as doubles, and the index of each
/// run's first value. Every run but the last has a multiple of 12 values.
void for_each_run(const Array& array,
                  const std::function<void(std::span<double>, std::size_t)>& work) {
  constexpr std::size_t run = 12 << 10;
  const std::size_t size = size_of(array.scalar);
  const std::span<const std::byte> bytes = array.bytes;
  in_parallel((array.size() + run - 1) / run, [&](std::size_t index) {
    std::vector<double> values(std::min(run, array.size() - index * run));
    convert(bytes.subspan(index * run * size, values.size() * size), array.scalar,
            std::as_writable_bytes(std::span(values)), Scalar::f64, Bytes::numbers);
    work(values, index * run);
  });
}

void store(std::span<const double> values, std::size_t first, Array& array) {
  const std::size_t size = size_of(array.scalar);
  convert(std::as_bytes(values), Scalar::f64, {&array.bytes[first * size], values.size() * size},
          array.scalar, Bytes::numbers);
}

/// Returns a number near `value` with no digits that are finer than `spread`.
double round_to(double value, double spread) {
  const double step = std::pow(10.0, std::floor(std::log10(spread)));
  return std::isnormal(step) ? std::round(value / step) * step + 0.0 : value;
}

/// Returns the power of ten that brings a magnitude near 1, if it lies beyond `limit` or below the
/// inverse of that.
double unit_for(double magnitude, double limit) {
  const bool fits = !std::isnormal(magnitude) || (magnitude < limit && magnitude > 1 / limit);
  return fits ? 1 : std::pow(10.0, std::floor(std::log10(magnitude)));
}

/// Subtracts the offsets, which repeat along the array, and divides by `unit`.
std::string shift_to_floats(Array& array, const std::vector<double>& offsets, double unit) {
  Array floats(Scalar::f32, array.shape);
  const bool shifted = std::ranges::any_of(offsets, [](double offset) { return offset != 0; });
  for_each_run(array, [&](std::span<double> values, std::size_t first) {
    for (std::size_t axis = 0; (shifted || unit != 1) && axis < offsets.size(); ++axis) {
      for (std::size_t i = axis; i < values.size(); i += offsets.size())
        values[i] = (values[i] - offsets[axis]) / unit;
    }
    store(values, first, floats);
  });
  array = std::move(floats);
  return describe_offsets(offsets) + (unit == 1 ? "" : std::format(", in units of {:g}", unit));
}

}  // namespace

std::optional<Range> finite_range(const Array& array) {
  if (array.scalar == Scalar::u8 && array.size() > std::size_t{1} << 26) return Range{0, 255};
  Range all{HUGE_VAL, -HUGE_VAL};
  std::mutex mutex;
  for_each_run(array, [&](std::span<double> values, std::size_t /*first*/) {
    Range range{HUGE_VAL, -HUGE_VAL};
    for (const double value : values) {
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
    const std::scoped_lock lock(mutex);
    all = {std::min(all.low, range.low), std::max(all.high, range.high)};
  });
  return all.low <= all.high ? std::optional(all) : std::nullopt;
}

std::string narrow_values(Array& values) {
  if (values.scalar != Scalar::f64) return "";
  const auto [low, high] = finite_range(values).value_or(Range{});
  // A float then has fewer than about a thousand steps between the ends.
  const bool too_close = high > low && std::abs(low) > 1e4 * (high - low);
  const double offset = too_close ? round_to(low, high - low) : 0;
  return shift_to_floats(values, {offset},
                         unit_for(std::max(std::abs(low - offset), std::abs(high - offset)), 1e30));
}

std::string describe_offsets(const std::vector<double>& offsets) {
  if (std::ranges::all_of(offsets, [](double offset) { return offset == 0; })) return "";
  const std::string numbers =
      join(offsets, ", ", [](double each) { return std::format("{:.15g}", each); });
  return offsets.size() == 1 ? ", minus " + numbers : ", minus (" + numbers + ")";
}

CloudPlace place_of(const Array& positions) {
  // The median and the quartiles of a sample are not moved by a few stray points.
  const std::size_t axes = positions.shape.back();
  const std::size_t count = positions.size() / axes;
  std::vector<double> origin(axes);
  double spread = 0;
  double distance = 0;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    std::vector<double> sample;
    for (std::size_t point = 0; point < count; point += 1 + count / 1009) {
      const double value = positions.at(point * axes + axis);
      if (std::isfinite(value)) sample.push_back(value);
    }
    if (sample.empty()) continue;
    std::ranges::sort(sample);
    origin[axis] = sample[sample.size() / 2];
    spread = std::max(spread, sample[sample.size() * 3 / 4] - sample[sample.size() / 4]);
    distance = std::max(distance, std::abs(origin[axis]));
  }
  for (double& coordinate : origin) coordinate = round_to(coordinate, spread);
  return {origin, spread, distance};
}

std::string narrow_positions(Array& positions) {
  if (size_of(positions.scalar) < 4 || positions.scalar == Scalar::f32) return "";
  CloudPlace place = place_of(positions);
  if (place.distance <= 16 * place.spread) std::ranges::fill(place.center, 0);
  return shift_to_floats(positions, place.center, unit_for(place.spread, 1e12));
}

Array magnitudes(const Array& complex) {
  Array result(complex.scalar, {complex.shape.begin(), complex.shape.end() - 1});
  for_each_run(complex, [&](std::span<double> values, std::size_t first) {
    for (std::size_t i = 0; i < values.size() / 2; ++i)
      values[i] = std::hypot(values[2 * i], values[2 * i + 1]);
    store(values.first(values.size() / 2), first / 2, result);
  });
  return result;
}

void normalize_colors(Array& colors) {
  if (colors.scalar == Scalar::u8) return;
  const double most = finite_range(colors).value_or(Range{}).high;
  const double white = most > 256 ? 65535 : most > 2 ? 255 : 1;
  if (white != 1 || colors.scalar != Scalar::f32) shift_to_floats(colors, {0}, white);
}

void encode_srgb(Array& pixels) {
  for_each_run(pixels, [&](std::span<double> values, std::size_t first) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      // OpenEXR's colors are multiplied by their alpha, and other pictures' are not.
      const double alpha = values[i | 3];
      if (i % 4 == 3) continue;
      const auto light = static_cast<float>(alpha > 0 && alpha < 1 ? values[i] / alpha : values[i]);
      values[i] =
          light <= 0.0031308F ? 12.92F * light : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F;
    }
    store(values, first, pixels);
  });
}

}  // namespace app::view
