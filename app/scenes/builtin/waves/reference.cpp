#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <format>

#include "scenes/builtin/reference.hpp"

namespace app {
namespace {

/// Returns the largest error of any coordinate, or NaN.
double vertex_error(const Array& array, std::size_t size, double time) {
  const auto vertices = array.as<glm::vec4>();
  if (vertices.size() != size * size) return INFINITY;
  std::vector<double> place(size);
  std::vector<double> sine(size);
  for (std::size_t i = 0; i < size; ++i) {
    place[i] = 2 * static_cast<double>(i) / static_cast<double>(size) - 1;
    sine[i] = std::sin(4 * place[i] + time);
  }
  double worst = 0;
  for (std::size_t y = 0; y < size; ++y) {
    const double cosine = std::cos(4 * place[y] + time);
    for (std::size_t x = 0; x < size; ++x) {
      const glm::dvec4 expected(place[x], sine[x] * cosine / 2, place[y], 1);
      const glm::dvec4 error = glm::abs(glm::dvec4(vertices[y * size + x]) - expected);
      if (glm::any(glm::isnan(error))) return NAN;
      worst = std::max({worst, error.x, error.y, error.z, error.w});
    }
  }
  return worst;
}

Measure last_step(const Trial& trial, double limit) {
  const double time = (trial.steps - 1) * trial.parameters["dt"];
  return {"vertices",
          vertex_error(trial.after.at("vertices"), trial.parameters.count("size"), time), limit};
}

// Vulkan allows a fast sine or cosine an error of 2^-11.
constexpr double fast_limit = 5e-4;

Case grid(unsigned size, Math math = Math::fast) {
  const double limit = math == Math::precise ? 2e-6 : fast_limit;
  return {.name = std::format("{0}x{0}{1}", size, math == Math::precise ? ", precise" : ""),
          .settings = {{"size", static_cast<double>(size)}, {"dt", 0.37}},
          .steps = 5,
          .math = math,
          .judge = [limit](const Trial& trial) -> std::vector<Measure> {
            const unsigned side = trial.parameters.count("size");
            const auto pixels = trial.after.at("image").as<glm::u8vec4>();
            const auto dark = std::ranges::count_if(
                pixels, [](glm::u8vec4 pixel) { return std::max(pixel.r, pixel.b) < 80; });
            return {last_step(trial, limit),
                    {"initial", vertex_error(trial.before.at("vertices"), side, 0), limit},
                    {"dark pixels", static_cast<double>(dark) / static_cast<double>(pixels.size()),
                     0.97}};
          },
          .needs_gpu = size > 1000};
}

State ramp() {
  Array vertices(Scalar::f32, {49, 4});
  for (std::size_t i = 0; i < vertices.size(); ++i) vertices.set(i, static_cast<double>(i) / 256);
  return {{"vertices", vertices}};
}

/// The file sets the size, and stays until the first step.
Case loaded() {
  return {.name = "loaded",
          .load = ramp,
          .steps = 2,
          .judge = [](const Trial& trial) -> std::vector<Measure> {
            return {last_step(trial, fast_limit),
                    {"loaded", relative_l2(trial.before.at("vertices"), ramp().at("vertices"))}};
          }};
}

Case long_run() {
  return {.name = "late time, precise",
          .settings = {{"size", 16}, {"dt", 9.87}},
          .steps = 120,
          .viewport = {64, 64},
          .math = Math::precise,
          .judge = [](const Trial& trial) { return std::vector{last_step(trial, 2e-6)}; }};
}

}  // namespace

std::vector<Case> waves_cases() {
  return {loaded(), grid(2), grid(67), grid(259, Math::precise), long_run(), grid(2051)};
}

}  // namespace app
