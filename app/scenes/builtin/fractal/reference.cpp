#include <glm/glm.hpp>

#include <cmath>
#include <complex>

#include "scenes/builtin/reference.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;

/// n + 1 - log2(log |z| / log 256) for the first z past 256, or 0 if none comes in time.
double escape_count(Complex c, unsigned iterations) {
  Complex z = 0;
  for (unsigned n = 1; n <= iterations; ++n) {
    z = z * z + c;
    if (std::norm(z) > 256 * 256) return n + 1 - std::log2(std::log(std::abs(z)) / std::log(256));
  }
  return 0;
}

/// Beside the set, any rounding changes the count. So a pixel is judged only if the reference
/// itself holds still when the point moves by a twentieth of a pixel.
std::vector<Measure> judge_counts(const Trial& trial) {
  const Array& escape = trial.after.at("escape");
  const auto colours = trial.after.at("result").as<glm::u8vec4>();
  const std::size_t width = escape.shape.at(1);
  const glm::dvec2 size(width, escape.shape.at(0));
  const double pixel = 2.5 / (trial.parameters["zoom"] * size.y);
  const Complex centre(trial.parameters["center_x"], trial.parameters["center_y"]);
  const unsigned iterations = trial.parameters.count("iterations");

  double steady = 0;
  double wrong = 0;
  double miscoloured = 0;
  for (std::size_t i = 0; i < escape.size(); ++i) {
    const glm::dvec2 from_centre = glm::dvec2(i % width, i / width) + 0.5 - size / 2.0;
    const Complex c = centre + pixel * Complex(from_centre.x, -from_centre.y);
    const double expected = escape_count(c, iterations);
    const auto agrees = [&](double count) { return std::abs(count - expected) <= 0.05; };
    if (!agrees(escape_count(c + Complex(pixel / 20, 0), iterations)) ||
        !agrees(escape_count(c + Complex(0, pixel / 20), iterations))) {
      continue;
    }
    ++steady;
    wrong += agrees(escape.at(i)) ? 0 : 1;
    miscoloured += (colours[i] == glm::u8vec4(0, 0, 0, 255)) == (expected == 0) ? 0 : 1;
  }
  return {{"wrong counts", wrong / steady, 1e-3},
          {"wrong colours", miscoloured / steady, 1e-3},
          {"not judged", 1 - steady / (size.x * size.y), 0.5}};
}

Case view(std::string name, Complex centre, double zoom, double iterations,
          Math math = Math::fast) {
  return {.name = std::move(name),
          .settings = {{"center_x", centre.real()},
                       {"center_y", centre.imag()},
                       {"zoom", zoom},
                       {"iterations", iterations}},
          .viewport = {131, 83},
          .math = math,
          .judge = judge_counts,
          // These views show far more of the boundary than the default one does.
          .tolerances = {
              .resources = {
                  {"escape", {.tolerance = 1e-2, .element_tolerance = 1e-2, .outliers = 0.05}}}}};
}

/// A picture of one pixel shows its centre, whose fate is known exactly.
Case point(std::string name, Complex c, double zoom, double expected) {
  Case test = view(std::move(name), c, zoom, 50000);
  test.viewport = {1, 1};
  test.judge = [expected](const Trial& trial) {
    return std::vector<Measure>{
        {"count", std::abs(trial.after.at("escape").at(0) - expected), 1e-4}};
  };
  return test;
}

}  // namespace

std::vector<Case> fractal_cases() {
  // 1 goes to 1, 2, 5, 26, 677.
  const double count_of_one = 6 - std::log2(std::log(677) / std::log(256));
  return {view("whole set", {-0.7, 0.1}, 1, 300),
          view("valley, precise", {-0.755, 0.11}, 40, 400, Math::precise),
          view("small copy", {-1.985540371654130, 0}, 4e4, 600),
          view("zoom 1e7", {0, 1}, 1e7, 1000),
          view("zoom 1e12", {-0.10109636384562, 0.95628651080914}, 1e12, 1000),
          view("centre escapes first", {-2.00001, 0}, 5e4, 300),
          point("1 escapes", 1, 1, count_of_one),
          point("1 escapes, deep", 1, 1e12, count_of_one),
          point("i cycles", {0, 1}, 1, 0),
          point("-2 stays, deep", -2, 1e12, 0)};
}

}  // namespace app
