#pragma once

// Inputs that are hard for tree codes, and gravity in double precision to check the results by.

#include <glm/glm.hpp>

#include <numbers>
#include <random>

#include "engine/simulation.hpp"
#include "scenes/builtin/galaxy/multipole.hpp"
#include "support/parallel.hpp"

namespace app::gravity {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  float uniform() { return std::uniform_real_distribution<float>(1e-6F, 1)(engine_); }
  glm::vec3 cube() { return glm::vec3{uniform(), uniform(), uniform()}; }
  glm::vec3 blob() { return glm::vec3{normal_(engine_), normal_(engine_), normal_(engine_)}; }
  glm::vec3 plummer() {
    const float radius = 1 / std::sqrt(std::pow(0.9999F * uniform(), -2.0F / 3) - 1);
    return radius * glm::normalize(blob());
  }
  glm::vec3 disc() {
    const float radius = -std::log(uniform() * uniform());
    const float angle = 2 * std::numbers::pi_v<float> * uniform();
    return {radius * std::cos(angle), radius * std::sin(angle), 1e-3F * uniform()};
  }

 private:
  std::mt19937 engine_;
  std::normal_distribution<float> normal_;
};

struct Input {
  const char* name;
  /// Returns the position and mass of the body with this index.
  glm::vec4 (*body)(Dice&, unsigned);

  [[nodiscard]] Array make(unsigned count, unsigned seed = 1) const {
    Dice dice(seed);
    Array bodies(Scalar::f32, {count, 4});
    for (unsigned i = 0; glm::vec4& each : bodies.as<glm::vec4>()) {
      each = body(dice, i++);
      each.w /= static_cast<float>(count);
    }
    return bodies;
  }
};

// clang-format off
inline const std::vector<Input> inputs{
    {"plummer", [](Dice& dice, unsigned) { return glm::vec4(dice.plummer(), 1); }},
    {"thin disc", [](Dice& dice, unsigned) { return glm::vec4(dice.disc(), 1); }},
    {"cube", [](Dice& dice, unsigned) { return glm::vec4(dice.cube(), 1); }},
    {"distant clusters", [](Dice& dice, unsigned i) {
       return glm::vec4(dice.blob() * (i % 3 == 0 ? 0.3F : 1) + 3e3F * glm::vec3(i % 3, i % 3 / 2, 0), 1); }},
    {"wide masses", [](Dice& dice, unsigned) {
       const float mass = std::pow(1e6F, dice.uniform());
       return glm::vec4(dice.plummer(), mass); }},
    {"few heavy", [](Dice& dice, unsigned i) { return glm::vec4(dice.blob(), i % 997 == 0 ? 1e6F : 1); }},
    {"coincident", [](Dice& dice, unsigned i) {
       return glm::vec4(i % 2 == 0 ? dice.blob() : glm::vec3(i % 6, 0.3F, 0.7F) / 3.0F, 1); }},
    {"outlier", [](Dice& dice, unsigned i) { return glm::vec4(i == 1 ? glm::vec3(-1e12F) : dice.blob(), 1); }},
    {"clumps", [](Dice& dice, unsigned i) { return glm::vec4(3.0F * Dice(i % 50).cube() + 0.02F * dice.blob(), 1); }},
    {"shell", [](Dice& dice, unsigned) { return glm::vec4(glm::normalize(dice.blob()), 1); }},
    {"line", [](Dice& dice, unsigned) { return glm::vec4(dice.uniform(), 0, 0, 1); }},
    {"lattice", [](Dice&, unsigned i) { return glm::vec4(glm::vec3(i % 32, i / 32 % 32, i >> 10U) / 32.0F, 1); }},
    {"signed and massless", [](Dice& dice, unsigned i) { return glm::vec4(dice.blob(), static_cast<int>(i % 3) - 1); }},
    {"huge", [](Dice& dice, unsigned) { return glm::vec4(1e11F * dice.blob(), 1e12F); }},
    {"tiny", [](Dice& dice, unsigned) { return glm::vec4(1e-6F * dice.blob(), 1e-9F); }}};
// clang-format on

/// Returns the sum over all other bodies of their acceleration of body `i`, and of its potential.
inline glm::dvec4 exact_field(std::span<const glm::vec4> bodies, std::size_t i, double softening) {
  glm::dvec4 sum(0);
  for (std::size_t j = 0; j < bodies.size(); ++j) {
    if (j == i) continue;
    const glm::dvec3 d = glm::dvec3(bodies[j]) - glm::dvec3(bodies[i]);
    const double inverse = 1 / std::sqrt(glm::dot(d, d) + softening * softening);
    sum += bodies[j].w * inverse * glm::dvec4(d * (inverse * inverse), -1);
  }
  return sum;
}

/// The exact accelerations of evenly spaced bodies.
class Reference {
 public:
  Reference(const Array& position, double softening, std::size_t samples)
      : stride_(position.shape[0] / samples | 1U), exact_((position.shape[0] - 1) / stride_ + 1) {
    in_parallel(exact_.size(), [&](std::size_t i) {
      exact_[i] = exact_field(position.as<glm::vec4>(), i * stride_, softening);
    });
  }

  /// Returns the relative L2 error of the velocities after a step of dt = 1 from rest.
  [[nodiscard]] double error_of(const Array& velocity) const {
    double errors = 0;
    double sizes = 0;
    for (std::size_t i = 0; i < exact_.size(); ++i) {
      const glm::dvec3 error = glm::dvec3(velocity.as<glm::vec4>()[i * stride_]) - exact_[i];
      errors += glm::dot(error, error);
      sizes += glm::dot(exact_[i], exact_[i]);
    }
    return std::sqrt(sizes > 0 ? errors / sizes : errors);
  }

 private:
  std::size_t stride_;
  std::vector<glm::dvec3> exact_;
};

inline galaxy::StepReport report_of(Simulation& simulation) {
  return galaxy::read_report(simulation.plan(),
                             [&](ResourceId id) { return simulation.backend().read(id); });
}

}  // namespace app::gravity
