#include <glm/glm.hpp>

#include <algorithm>
#include <complex>
#include <format>
#include <future>
#include <numbers>
#include <random>

#include "scenes/builtin/reference.hpp"
#include "support/parallel.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;
using glm::dvec2;

constexpr double turn = 2 * std::numbers::pi;

/// This is the textbook recursion: `out` becomes the transform of every `stride`th element of `in`.
void transform_line(const Complex* in, std::size_t stride, std::span<Complex> out,
                    std::span<const Complex> roots) {
  const std::size_t half = out.size() / 2;
  if (half == 0) {
    out[0] = *in;
    return;
  }
  transform_line(in, 2 * stride, out.first(half), roots);
  transform_line(in + stride, 2 * stride, out.last(half), roots);
  for (std::size_t k = 0; k < half; ++k) {
    const Complex odd = roots[k * stride] * out[half + k];
    out[half + k] = out[k] - odd;
    out[k] += odd;
  }
}

/// One component of a field, or of its spectrum.
struct Grid {
  explicit Grid(std::size_t side) : size(side), cells(side * side) {}

  Complex& operator()(std::size_t x, std::size_t y) { return cells[y * size + x]; }

  /// The transform is unitary both ways. `sign` is −1 going to the spectrum, and 1 coming back.
  void transform(double sign) {
    const auto length = static_cast<double>(size);
    std::vector<Complex> roots(size);
    for (std::size_t k = 0; k < size; ++k)
      roots[k] = std::polar(1.0, sign * turn * static_cast<double>(k) / length);
    for (const bool rows : {true, false}) {
      in_parallel(size, [&](std::size_t line) {
        const auto cell = [&](std::size_t i) -> Complex& {
          return rows ? (*this)(i, line) : (*this)(line, i);
        };
        std::vector<Complex> in(size);
        std::vector<Complex> out(size);
        for (std::size_t i = 0; i < size; ++i) in[i] = cell(i);
        transform_line(in.data(), 1, out, roots);
        for (std::size_t i = 0; i < size; ++i) cell(i) = out[i] / std::sqrt(length);
      });
    }
  }

  std::size_t size;
  std::vector<Complex> cells;
};

/// Holds size × size × 2 values.
struct Field {
  explicit Field(const Array& array)
      : size(array.shape.at(0)), values(array.as<float>().begin(), array.as<float>().end()) {}

  /// The field is periodic, so any cell may be asked for.
  [[nodiscard]] dvec2 operator()(double x, double y) const {
    const auto wrap = [&](double i) {
      return static_cast<std::size_t>(static_cast<std::int64_t>(i)) & (size - 1);
    };
    const std::size_t cell = wrap(y) * size + wrap(x);
    return {values[2 * cell], values[2 * cell + 1]};
  }

  std::size_t size;
  std::vector<double> values;
};

struct Spectrum {
  Spectrum(std::size_t size, const std::function<dvec2(dvec2 cell)>& field) : u(size), v(size) {
    in_parallel(size, [&](std::size_t y) {
      for (std::size_t x = 0; x < size; ++x) {
        const dvec2 value = field({x, y});
        u(x, y) = value.x;
        v(x, y) = value.y;
      }
    });
    u.transform(-1);
    v.transform(-1);
  }

  [[nodiscard]] dvec2 wave(std::size_t x, std::size_t y) const {
    const auto size = static_cast<double>(u.size);
    return dvec2(x, y) - size * glm::step(size / 2, dvec2(x, y));
  }

  Grid u;
  Grid v;
};

void take_step(Field& field, double dt, double viscosity) {
  const std::size_t size = field.size;
  const auto cells = static_cast<double>(size);

  Spectrum spectrum(size, [&](dvec2 cell) {
    const dvec2 from = cell - dt * cells * field(cell.x, cell.y);
    const dvec2 low = glm::floor(from);
    const dvec2 t = from - low;
    return glm::mix(glm::mix(field(low.x, low.y), field(low.x + 1, low.y), t.x),
                    glm::mix(field(low.x, low.y + 1), field(low.x + 1, low.y + 1), t.x), t.y);
  });
  in_parallel(size, [&](std::size_t y) {
    for (std::size_t x = y == 0 ? 1 : 0; x < size; ++x) {
      Complex& u = spectrum.u(x, y);
      Complex& v = spectrum.v(x, y);
      const dvec2 k = spectrum.wave(x, y);
      // Wave number size / 2 has no sign. Only what has no divergence with either sign stays.
      const bool two_directions = (x == size / 2 && y != 0) || (y == size / 2 && x != 0);
      const double gain =
          two_directions ? 0 : 1 / (1 + viscosity * dt * glm::dot(turn * k, turn * k));
      const Complex along = (k.x * u + k.y * v) / glm::dot(k, k);
      u = gain * (u - k.x * along);
      v = gain * (v - k.y * along);
    }
  });
  spectrum.u.transform(1);
  spectrum.v.transform(1);
  for (std::size_t cell = 0; cell < size * size; ++cell) {
    field.values[2 * cell] = spectrum.u.cells[cell].real();
    field.values[2 * cell + 1] = spectrum.v.cells[cell].real();
  }
}

/// Returns the share of the field, in L2, that a further projection would remove.
Measure divergence_of(const Field& field) {
  Spectrum spectrum(field.size, [&](dvec2 cell) { return field(cell.x, cell.y); });
  double divergent = 0;
  double whole = 0;
  for (std::size_t y = 0; y < field.size; ++y) {
    for (std::size_t x = y == 0 ? 1 : 0; x < field.size; ++x) {
      const dvec2 k = glm::normalize(spectrum.wave(x, y));
      divergent += std::norm(k.x * spectrum.u(x, y) + k.y * spectrum.v(x, y));
      whole += std::norm(spectrum.u(x, y)) + std::norm(spectrum.v(x, y));
    }
  }
  return {"divergence", std::sqrt(divergent / whole), 1e-6};
}

/// Calls `value_at` with each cell's centre in the unit square.
template <class Function>
Array array_of(std::size_t width, std::size_t height, Function value_at) {
  constexpr int channels = decltype(value_at(dvec2{}))::length();
  Array array(Scalar::f32, {height, width, channels});
  auto cell = array.as<glm::vec<channels, float>>().begin();
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x)
      *cell++ = value_at((dvec2(x, y) + 0.5) / dvec2(width, height));
  }
  return array;
}

/// Returns a dye that has the shape of no velocity. It is small, so that large cases spend their
/// time on the solver.
Array striped_dye(dvec2 shift = {}) {
  return array_of(48, 80, [&](dvec2 place) {
    const dvec2 angle = turn * (place - shift);
    return glm::dvec4(0.5 + 0.5 * glm::sin(angle), 0.5 + 0.5 * std::cos(angle.x + 2 * angle.y), 1);
  });
}

/// Returns a mean flow and a divergent swell that cross many cells in a step, with noise in every
/// mode.
Case rough_flow(unsigned size, Math math = Math::fast, unsigned steps = 1) {
  const auto load = [size] {
    std::minstd_rand random(size);
    std::uniform_real_distribution<float> noise(-0.1F, 0.1F);
    const auto flow_at = [&](dvec2 place) {
      const dvec2 swell = 2.0 * place * (1.0 - place);
      return dvec2{0.3 + swell.y - swell.x + noise(random), 2 * swell.x - 0.9 + noise(random)};
    };
    return State{{"velocity", array_of(size, size, flow_at)}, {"dye", striped_dye()}};
  };
  constexpr double dt = 0.02;
  const double viscosity = 5.0 / size / size;  // This about halves the shortest waves.
  // Every backend starts from the same field, so they can share the slow reference.
  const std::shared_future reference = std::async(std::launch::deferred, [=] {
                                         Field field(load().at("velocity"));
                                         for (unsigned step = 0; step < steps; ++step)
                                           take_step(field, dt, viscosity);
                                         return field.values;
                                       }).share();
  const auto judge = [size, reference](const Trial& trial) {
    const Field actual(trial.after.at("velocity"));
    std::vector<Measure> measures{{"velocity", relative_l2(actual.values, reference.get()), 1e-5}};
    // Beyond that it would take most of the run, and the first measure bounds it.
    if (size <= 2048) measures.push_back(divergence_of(actual));
    return measures;
  };
  return {.name = std::format("{} cells{}{}", size, math == Math::precise ? ", precise" : "",
                              steps > 1 ? std::format(", {} steps", steps) : ""),
          .settings = {{"stir", 0}, {"dt", dt}, {"viscosity", viscosity}},
          .load = load,
          .steps = steps,
          .viewport = {33, 21},
          .math = math,
          .judge = judge,
          .needs_gpu = size > 512};
}

/// Returns a flow whose velocity and, if given, dye are known in closed form after any number of
/// steps.
Case known_flow(std::string name, double dt, double viscosity, double limit,
                const std::function<dvec2(dvec2 place, unsigned steps)>& flow,
                const std::function<Array(unsigned steps)>& dye = {}) {
  const auto velocity = [flow](unsigned steps) {
    return array_of(64, 64, [&](dvec2 place) { return flow(place, steps); });
  };
  return {.name = std::move(name),
          .settings = {{"stir", 0}, {"dt", dt}, {"viscosity", viscosity}},
          .load = [=] { return State{{"velocity", velocity(0)}, {"dye", striped_dye()}}; },
          .steps = 10,
          .viewport = {33, 21},
          .judge =
              [=](const Trial& trial) {
                const auto error = [&](const char* resource, const Array& expected) {
                  return Measure{resource, relative_l2(trial.after.at(resource), expected), limit};
                };
                std::vector<Measure> measures{error("velocity", velocity(trial.steps))};
                if (dye) measures.push_back(error("dye", dye(trial.steps)));
                return measures;
              }};
}

double decay(double viscosity_dt, double k_squared, unsigned steps) {
  return std::pow(1 + viscosity_dt * turn * turn * k_squared, -static_cast<double>(steps));
}

/// A stream carries a shear wave across itself by exactly two cells a step, while the wave decays.
Case drifting_shear() {
  constexpr double dt = 1.0 / 16;
  constexpr double viscosity = 1e-3;
  return known_flow("drifting shear", dt, viscosity, 1e-5, [](dvec2 place, unsigned steps) {
    const double wave = std::sin(3 * turn * (place.y - 0.5 * dt * steps) + 1);
    return dvec2(decay(viscosity * dt, 9, steps) * wave, 0.5);
  });
}

/// Pressure balances the vortices' advection, up to the scheme's error, and leaves their decay.
Case taylor_green() {
  constexpr double dt = 0.01;
  constexpr double viscosity = 0.1;
  return known_flow("Taylor-Green vortices", dt, viscosity, 2e-3, [](dvec2 place, unsigned steps) {
    const dvec2 sine = glm::sin(turn * place);
    const dvec2 cosine = glm::cos(turn * place);
    return 0.05 * decay(viscosity * dt, 2, steps) * dvec2(sine.x * cosine.y, -cosine.x * sine.y);
  });
}

/// Neither viscosity nor projection touches a mean flow, and the dye goes where it goes.
Case uniform_stream() {
  constexpr double dt = 0.05;
  static constexpr dvec2 stream(0.7, -0.4);
  return known_flow(
      "dye rides a stream", dt, 0.1, 2e-3, [](dvec2, unsigned) { return stream; },
      [](unsigned steps) { return striped_dye(stream * (dt * steps)); });
}

std::vector<Measure> judge_stirred(const Trial& trial) {
  const auto pixels = trial.after.at("image").as<glm::u8vec4>();
  const auto dark = std::ranges::count_if(
      pixels, [](glm::u8vec4 pixel) { return std::max({pixel.r, pixel.g, pixel.b}) < 48; });
  return {divergence_of(Field(trial.after.at("velocity"))),
          {"dark pixels", static_cast<double>(dark) / static_cast<double>(pixels.size()), 0.5}};
}

}  // namespace

std::vector<Case> fluid_cases() {
  std::vector<Case> cases{
      {.name = "stirred ink", .settings = {{"size", 128}}, .steps = 8, .judge = judge_stirred},
      drifting_shear(),
      taylor_green(),
      uniform_stream(),
      rough_flow(64, Math::fast, 4),
      rough_flow(128, Math::precise)};
  cases.push_back(rough_flow(64));
  cases.back().headline = true;
  for (unsigned size = 128; size <= 4096; size *= 2) cases.push_back(rough_flow(size));
  return cases;
}

}  // namespace app
