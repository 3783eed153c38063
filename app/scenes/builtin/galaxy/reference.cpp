#include <glm/glm.hpp>

#include <algorithm>
#include <format>
#include <numbers>
#include <random>

#include "scenes/builtin/reference.hpp"
#include "support/parallel.hpp"

namespace app {
namespace {

using glm::dvec3;
using glm::dvec4;
using Rows = std::vector<dvec4>;

Rows rows_of(const Array& array) {
  const auto floats = array.as<glm::vec4>();
  return {floats.begin(), floats.end()};
}

template <class Vector>
std::span<const double> flat(const std::vector<Vector>& rows) {
  return {&rows.front().x, rows.size() * Vector::length()};
}

dvec3 acceleration(const Rows& bodies, std::size_t i, double softening) {
  dvec3 sum(0);
  for (std::size_t j = 0; j < bodies.size(); ++j) {
    if (j == i) continue;
    const dvec3 d(bodies[j] - bodies[i]);
    const double squared = glm::dot(d, d) + softening * softening;
    sum += bodies[j].w * d / (squared * std::sqrt(squared));
  }
  return sum;
}

/// For one step from rest, after which velocity / dt is the acceleration.
std::vector<Measure> judge_accelerations(const Trial& trial) {
  const Rows bodies = rows_of(trial.before.at("position"));
  const Rows velocity = rows_of(trial.after.at("velocity"));
  // Every body up to 2,048; past that, an odd stride that reaches every lane and tile.
  const std::size_t stride = bodies.size() <= 2048 ? 1 : bodies.size() / 300 | 1U;
  std::vector<dvec3> expected((bodies.size() - 1) / stride + 1);
  std::vector<dvec3> actual(expected.size());
  in_parallel(expected.size(), [&](std::size_t sample) {
    const std::size_t i = bodies.size() - 1 - sample * stride;
    expected[sample] = acceleration(bodies, i, trial.parameters["softening"]);
    actual[sample] = dvec3(velocity[i]) / trial.parameters["dt"];
  });
  dvec3 momentum(0);
  double scale = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    momentum += bodies[i].w * dvec3(velocity[i]);
    scale += bodies[i].w * glm::length(dvec3(velocity[i]));
  }
  const double tolerance = trial.parameters["tolerance"];
  return {{"acceleration", relative_l2(flat(actual), flat(expected)), std::max(tolerance, 1e-4)},
          {"momentum", glm::length(momentum) / scale, std::max(tolerance, 1e-6)}};
}

std::vector<Measure> judge_trajectory(const Trial& trial) {
  Rows position = rows_of(trial.before.at("position"));
  Rows velocity = rows_of(trial.before.at("velocity"));
  const double dt = trial.parameters["dt"];
  for (unsigned step = 0; step < trial.steps; ++step) {
    for (std::size_t i = 0; i < position.size(); ++i) {
      velocity[i] += dt * dvec4(acceleration(position, i, trial.parameters["softening"]), 0);
    }
    for (std::size_t i = 0; i < position.size(); ++i)
      position[i] += dt * dvec4(dvec3(velocity[i]), 0);
  }
  const auto pixels = trial.after.at("image").as<glm::u8vec4>();
  const auto dark = std::ranges::count_if(pixels, [](glm::u8vec4 pixel) { return pixel.b < 48; });
  return {{"velocity", relative_l2(to_doubles(trial.after.at("velocity")), flat(velocity)), 1e-5},
          {"position", relative_l2(to_doubles(trial.after.at("position")), flat(position)), 1e-6},
          {"dark pixels", static_cast<double>(dark) / static_cast<double>(pixels.size()), 0.95}};
}

Array array_of(const std::vector<glm::vec4>& rows) {
  Array array(Scalar::f32, {rows.size(), 4});
  std::ranges::copy(rows, array.as<glm::vec4>().begin());
  return array;
}

/// Sprites of many colours and sizes; every tenth is dust.
Array random_looks(unsigned count) {
  std::minstd_rand random(count);
  std::uniform_real_distribution<float> light(0, 2);
  std::uniform_real_distribution<float> radius(0.01F, 0.1F);
  std::vector<glm::vec4> looks(count);
  for (std::size_t i = 0; i < count; ++i) {
    looks[i] = i % 10 == 0 ? glm::vec4(-1, -1, -1, 0.04F)
                           : glm::vec4{light(random), light(random), light(random), radius(random)};
  }
  return array_of(looks);
}

/// Bodies at rest, with masses over two decades.
Case cloud(unsigned count, Math math = Math::fast) {
  return {.name = std::format("{} {}{}", count, count == 1 ? "body" : "bodies",
                              math == Math::precise ? ", precise" : ""),
          .settings = {{"softening", 0.02}},
          .load =
              [count] {
                std::mt19937 random(count);
                std::normal_distribution<float> normal;
                std::uniform_real_distribution<float> exponent(-1, 1);
                std::vector<glm::vec4> bodies(count);
                for (glm::vec4& body : bodies) {
                  body = {normal(random), normal(random), normal(random),
                          std::pow(10.0F, exponent(random)) / static_cast<float>(count)};
                }
                State state{{"position", array_of(bodies)}};
                // Or each backend would spend a second on spirals, only to take their looks.
                if (count >= 1000000) state["look"] = random_looks(count);
                return state;
              },
          .math = math,
          .judge = judge_accelerations,
          .needs_gpu = count > 10000};
}

/// The same by the fast multipole method. Rounding can make two backends open different cells, so
/// they may differ by as much as the tolerance.
Case cloud_within(unsigned count, double tolerance) {
  Case test = cloud(count);
  test.name += std::format(", to {:g}", tolerance);
  test.settings.push_back({"tolerance", tolerance});
  test.tolerances.resources = {
      {"velocity", {.tolerance = tolerance, .element_tolerance = 30 * tolerance}},
      {"light", {.tolerance = 0.01, .element_tolerance = 0.1}}};
  return test;
}

/// Masses 3 and 1, a unit apart, circle at 2 radians per unit time; in half a turn each crosses
/// over.
Case binary_star() {
  constexpr unsigned steps = 200;
  return {.name = "circular orbit",
          .settings = {{"softening", 0}, {"dt", std::numbers::pi / 2 / steps}},
          .load =
              [] {
                // The integrator keeps velocities half a step behind positions.
                const float behind = static_cast<float>(std::numbers::pi) / 2 / steps;
                const glm::vec4 along(std::sin(behind), 0, std::cos(behind), 0);
                return State{{"position", array_of({{-0.25F, 0, 0, 3}, {0.75F, 0, 0, 1}})},
                             {"velocity", array_of({-0.5F * along, 1.5F * along})}};
              },
          .steps = steps,
          .viewport = {17, 11},
          .judge = [](const Trial& trial) -> std::vector<Measure> {
            const Rows bodies = rows_of(trial.after.at("position"));
            return {{"position",
                     glm::distance(bodies[0], dvec4(0.25, 0, 0, 3)) +
                         glm::distance(bodies[1], dvec4(-0.75, 0, 0, 1)),
                     3e-4}};
          }};
}

}  // namespace

std::vector<Case> galaxy_cases() {
  return {
      {.name = "collision", .settings = {{"bodies", 1237}}, .steps = 8, .judge = judge_trajectory},
      binary_star(),
      cloud(1),
      cloud(33),
      cloud(1000, Math::precise),
      cloud(1237),
      cloud(6200),
      cloud(65536),
      cloud(100003),
      cloud(1000000),
      cloud_within(6200, 1e-3),
      cloud_within(1000000, 4e-4)};
}

}  // namespace app
