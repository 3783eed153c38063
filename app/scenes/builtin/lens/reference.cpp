#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <random>

#include "scenes/builtin/reference.hpp"

namespace app {
namespace {

using glm::dvec3;

/// Returns one pixel of the result, by the definition: the mean over a disc, one offset at a time.
dvec3 blurred(const Array& source, const Parameters& parameters, std::size_t pixel) {
  const auto width = static_cast<int>(source.shape.at(1));
  const auto height = static_cast<int>(source.shape.at(0));
  const auto radius = static_cast<int>(parameters["radius"]);
  const double threshold = parameters["threshold"];
  const double highlight = parameters["highlight"];
  const std::span values = source.as<_Float16>();
  dvec3 sum(0);
  double count = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (dx * dx + dy * dy > radius * radius) continue;
      const int x = std::clamp(static_cast<int>(pixel) % width + dx, 0, width - 1);
      const int y = std::clamp(static_cast<int>(pixel) / width + dy, 0, height - 1);
      const auto rgb = values.subspan(4 * static_cast<std::size_t>(y * width + x));
      const dvec3 color(rgb[0], rgb[1], rgb[2]);
      sum += (color.r + color.g + color.b) / 3 > threshold ? color * highlight : color;
      ++count;
    }
  }
  return glm::clamp(sum / count, 0.0, 1.0);
}

/// Returns the largest error in 8-bit levels, of which rounding alone makes 0.5.
std::vector<Measure> judge_levels(const Trial& trial) {
  const Array& source = trial.after.at("source");
  const Array& result = trial.after.at("result");
  const auto pixels = result.as<glm::u8vec4>();
  // A small case is checked at every pixel, and a large one with a stride that visits every column.
  const std::size_t side = 2 * trial.parameters.count("radius") + 1;
  std::size_t stride = 1 + pixels.size() * side * side / 4'000'000;
  while (std::gcd(stride, result.shape[1]) != 1) ++stride;
  double worst = 0;
  for (std::size_t i = (pixels.size() - 1) % stride; i < pixels.size(); i += stride) {
    const dvec3 error = glm::abs(dvec3(pixels[i]) - 255.0 * blurred(source, trial.parameters, i));
    worst = std::max({worst, error.r, error.g, error.b});
  }
  const auto clear =
      std::ranges::count_if(pixels, [](glm::u8vec4 pixel) { return pixel.a != 255; });
  return {{"levels", worst, 1}, {"pixels not opaque", static_cast<double>(clear)}};
}

std::vector<Measure> judge_drawn(const Trial& trial) {
  std::vector<Measure> measures = judge_levels(trial);
  const auto pixels = trial.after.at("result").as<glm::u8vec4>();
  const auto dark = std::ranges::count_if(pixels, [](glm::u8vec4 pixel) { return pixel.r < 80; });
  measures.push_back(
      {"dark pixels", static_cast<double>(dark) / static_cast<double>(pixels.size()), 0.95});
  measures.push_back(
      {"stood still", trial.before.at("source") == trial.after.at("source") ? 1.0 : 0.0});
  return measures;
}

/// Returns dim noise, some of it negative, with highlights, and now and then the brightest half
/// float.
Array noise(Extent size, unsigned radius) {
  std::minstd_rand random(size.width + radius);
  std::vector<_Float16> levels(1024);
  for (std::size_t i = 0; i < levels.size(); ++i)
    levels[i] = static_cast<_Float16>(static_cast<double>(i) / 900 - 0.2);
  Array picture(Scalar::f16, {size.height, size.width, 4});
  const auto values = picture.as<_Float16>();
  for (_Float16& value : values) value = levels[random() % levels.size()];
  // They are few enough that most discs miss them all.
  const std::size_t brightest = 1 + values.size() / (400 + 100 * radius * radius);
  for (std::size_t i = 0; i < brightest; ++i)
    values[4 * (random() % (values.size() / 4)) + i % 3] = static_cast<_Float16>(65504);
  return picture;
}

Case picture(Extent size, unsigned radius, Math math = Math::fast) {
  return {.name = std::format("{}x{}, radius {}{}", size.width, size.height, radius,
                              math == Math::precise ? ", precise" : ""),
          .settings = {{"radius", static_cast<double>(radius)}},
          .load = [=] { return State{{"source", noise(size, radius)}}; },
          .math = math,
          .judge = judge_levels};
}

/// A pixel exactly at the threshold is no highlight.
Case at_threshold() {
  return {.name = "at the threshold",
          .settings = {{"radius", 0}, {"threshold", 0.25}, {"highlight", 3}},
          .load =
              [] {
                Array source(Scalar::f16, {1, 2, 4});
                for (std::size_t i = 0; i < source.size(); ++i) source.set(i, 0.25);
                source.set(6, 0.25 + 0x1p-12);
                return State{{"source", source}};
              },
          .judge = [](const Trial& trial) -> std::vector<Measure> {
            const Array& result = trial.after.at("result");
            return {{"at", std::abs(result.at(0) - 63.75), 1},
                    {"above", std::abs(result.at(4) - 191.25), 1}};
          }};
}

Case drawn(Extent size, unsigned radius) {
  return {.name = std::format("drawn, {}x{}", size.width, size.height),
          .settings = {{"radius", static_cast<double>(radius)}},
          .steps = 2,
          .viewport = size,
          .judge = judge_drawn,
          .needs_gpu = size.width > 1000};
}

}  // namespace

std::vector<Case> lens_cases() {
  return {picture({131, 77}, 1),
          at_threshold(),
          picture({1, 1}, 8),
          picture({3, 4320}, 8),
          picture({7680, 5}, 8),
          picture({801, 603}, 8),
          picture({203, 99}, 13, Math::precise),
          picture({259, 140}, 32),
          drawn({321, 203}, 8),
          drawn({1921, 1081}, 16)};
}

}  // namespace app
