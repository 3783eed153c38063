#include "scenes/builtin/galaxy/bodies.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/noise.hpp>

#include <algorithm>
#include <numbers>
#include <random>

#include "support/parallel.hpp"

namespace app::galaxy {
namespace {

using glm::dvec3;

constexpr double turn = 2 * std::numbers::pi;

// One galaxy of mass 1 and size 1: an exponential disc inside two Plummer spheres.
struct Component {
  double share;  // of the bodies
  double mass;
  double scale;
};
constexpr Component bulge{0.08, 0.14, 0.16};
constexpr Component halo{0.22, 0.76, 1.1};
constexpr Component disc{0.70, 0.10, 0.42};
constexpr double disc_edge = 1.9;
constexpr double sphere_edge = 4;  // in scale lengths

/// The standard fixes mt19937's sequence but not its distributions, so these are spelt out.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  double uniform() { return (static_cast<double>(engine_()) + 0.5) / 4294967296.0; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(turn * uniform());
  }

  dvec3 normal3() { return dvec3{normal(), normal(), normal()}; }

  void skip(unsigned numbers) { engine_.discard(numbers); }

 private:
  std::mt19937 engine_;
};

struct Body {
  dvec3 position;
  dvec3 velocity;
  double mass;
  dvec3 light;
  double radius;
};

double plummer_fraction(double scaled_radius) {
  return std::pow(1 + 1 / (scaled_radius * scaled_radius), -1.5);
}

double circular_speed_squared(double radius) {
  const double x = radius / disc.scale;
  double mass = disc.mass * (1 - (1 + x) * std::exp(-x));
  for (const Component& sphere : {bulge, halo}) {
    mass += sphere.mass * plummer_fraction(std::min(radius / sphere.scale, sphere_edge)) /
            plummer_fraction(sphere_edge);
  }
  return mass / radius;
}

/// Returns the speed along one axis that holds a sphere up at `radius`, by the Jeans equation.
double dispersion(const Component& sphere, double radius) {
  const auto density = [&](double r) {
    return std::pow(1 + r * r / (sphere.scale * sphere.scale), -2.5);
  };
  constexpr int samples = 12;
  const double step = std::log(1.2 * sphere_edge * sphere.scale / radius) / samples;
  double pressure = 0;
  for (int i = 0; i < samples; ++i) {
    const double r = radius * std::exp((i + 0.5) * step);
    pressure += density(r) * circular_speed_squared(r) * step;
  }
  return std::sqrt(pressure / density(radius));
}

Body sphere_body(const Component& sphere, Random& random, dvec3 light, double sprite) {
  const double fraction = random.uniform() * plummer_fraction(sphere_edge);
  const double radius = sphere.scale / std::sqrt(std::pow(fraction, -2.0 / 3) - 1);
  const dvec3 position = radius * glm::normalize(random.normal3());
  return {position, dispersion(sphere, radius) * random.normal3(), sphere.mass / sphere.share,
          light, sprite};
}

struct Spiral {
  double mass;
  double size;
  dvec3 centre;
  dvec3 drift;
  glm::dmat3 tilt;
  int arms;
  double winding;
  dvec3 young_stars;
  bool clumpy = false;
};

// The shares of a disc's bodies that are old stars, and stars of any age.
constexpr double old_stars = 0.25;
constexpr double stars = 0.60;
constexpr double knot_radius = 0.014;

double disc_radius(Random& random) {
  double radius = 0;
  do {
    radius = -disc.scale * std::log(random.uniform());
    radius -= disc.scale * std::log(random.uniform());
  } while (radius > disc_edge * (1 + 0.12 * random.normal()));
  return radius;
}

Body disc_body(const Spiral& spiral, Random& random) {
  const double radius = disc_radius(random);
  const double kind = random.uniform();
  const double outward = glm::smoothstep(0.15, 0.9, radius);
  const dvec3 starlight = glm::mix(dvec3(1.0, 0.62, 0.30), spiral.young_stars, outward);
  Body body{.mass = disc.mass / disc.share};
  double spread = 0.24;  // across the arm, in radians
  double lead = 0;
  if (kind < old_stars) {  // old stars, between the arms too
    body.light = 0.3 * glm::mix(starlight, dvec3(1.0, 0.75, 0.55), 0.5);
    spread = 1.2;
  } else if (kind < stars) {  // young stars, a few of them far brighter than the rest
    body.light = starlight * (0.45 + 22 * outward * std::pow(random.uniform(), 24));
  } else if (kind < 0.86) {  // glowing gas
    body.light = (1.5 + 2.6 * outward) * starlight;
    body.radius = 0.07 + 0.1 * outward;
    spread = 0.42;
  } else if (kind < 0.885) {  // star-forming knots
    body.light = 6.5 * outward * dvec3(1.0, 0.16, 0.36);
    body.radius = knot_radius;
    spread = spiral.clumpy ? 0.14 : 0.07;
    lead = spiral.clumpy ? 0.12 : 0;
  } else {  // dust, on the arms' inner edges
    body.light = dvec3(-glm::smoothstep(0.1, 0.4, radius));
    body.radius = 0.04;
    spread = !spiral.clumpy ? 0.11 : kind < 0.92 ? 0.1 : 0.6;
    lead = spiral.clumpy ? -0.2 : -0.12;
  }

  const double arm = turn * std::floor(random.uniform() * spiral.arms) / spiral.arms;
  const double angle =
      arm - spiral.winding * std::log(radius + 0.12) + lead + spread * random.normal();
  const dvec3 out(std::cos(angle), 0, -std::sin(angle));
  const dvec3 along(-std::sin(angle), 0, -std::cos(angle));
  const double speed = std::sqrt(circular_speed_squared(radius));
  body.position = radius * out + 0.014 * random.normal3();
  body.velocity = speed * along + 0.025 * speed * random.normal3();
  return body;
}

/// Gathers a disc's dust into filaments, and its young light into clouds. Only the look changes.
void add_clumps(Body& body) {
  // The pattern is already sheared, as the disc's rotation would leave it.
  const glm::vec2 flat(body.position.x, body.position.z);
  const float radius = glm::length(flat);
  const float angle = std::atan2(-flat.y, flat.x) + 1.3F * std::log(radius + 0.12F);
  const glm::vec2 place = radius * glm::vec2(std::cos(angle), std::sin(angle));
  const double coarse = glm::simplex(4.0F * place);
  const double fine = glm::simplex(13.0F * place);
  if (body.light.x < 0) {
    body.light *= 5 * std::exp(-6 * std::abs(coarse + 0.4 * fine));
  } else if (body.radius == knot_radius) {
    body.light *= 14 * std::pow(std::max(glm::simplex(24.0F * flat) + 0.3 * coarse, 0.0), 3);
  } else {
    body.light *= std::exp(glm::smoothstep(0.2F, 0.8F, radius) * (0.6 * coarse + 0.5 * fine));
  }
}

Body spiral_body(const Spiral& spiral, Random& random) {
  const double part = random.uniform();
  Body body =
      part < disc.share ? disc_body(spiral, random)
      : part < disc.share + bulge.share
          ? sphere_body(bulge, random, {3.2, 2.0, 1.0}, 0.11)
          : sphere_body(halo, random, dvec3(0.08, 0.06, 0.07) * std::pow(random.uniform(), 3), 0);
  if (spiral.clumpy && part < disc.share) add_clumps(body);
  body.position = spiral.centre + spiral.size * (spiral.tilt * body.position);
  body.velocity =
      spiral.drift + std::sqrt(spiral.mass / spiral.size) * (spiral.tilt * body.velocity);
  body.mass *= spiral.mass;
  return body;
}

/// Takes as many numbers as spiral_body() does, in a fraction of its time.
void skip_spiral_body(Random& random) {
  const double part = random.uniform();
  if (part >= disc.share) return random.skip(part < disc.share + bulge.share ? 13 : 14);
  disc_radius(random);
  const double kind = random.uniform();
  random.skip(kind >= old_stars && kind < stars ? 16 : 15);
}

/// Aarseth, Hénon and Wielen's recipe. It leaves out the outermost thousandth of the mass.
Body plummer_body(Random& random) {
  const double radius = 1 / std::sqrt(std::pow(0.999 * random.uniform(), -2.0 / 3) - 1);
  double speed = 0;  // as a share of the escape speed
  do {
    speed = random.uniform();
  } while (0.1 * random.uniform() > speed * speed * std::pow(1 - speed * speed, 3.5));
  speed *= std::sqrt(2 / std::hypot(1.0, radius));
  const dvec3 position = radius * glm::normalize(random.normal3());
  const dvec3 velocity = speed * glm::normalize(random.normal3());
  const dvec3 color = glm::mix(dvec3(1.0, 0.6, 0.3), dvec3(0.5, 0.65, 1.0), random.uniform());
  return {position, velocity, 1, color * (0.7 + 150 * std::pow(random.uniform(), 200)), 0};
}

glm::dmat3 rotation(double angle, dvec3 axis) { return {glm::rotate(glm::dmat4(1), angle, axis)}; }

std::vector<Spiral> spirals_of(Model model) {
  constexpr dvec3 blue(0.30, 0.52, 1.0);
  constexpr dvec3 cyan(0.32, 0.72, 1.0);
  // clang-format off
  switch (model) {
    case Model::collision:
      return {{1.0, 1.0, {-1.75, 0, 0.55}, {0.17, 0, 0.115}, rotation(0.22, {1, 0, 0.4}), 2, 2.9, blue},
              {0.7, 0.8, {2.5, 0, -0.8}, {-0.243, 0, -0.164}, rotation(0.6, {-0.4, 0, 1}), 3, 2.2, cyan}};
    case Model::tails:
      return {{0.5, 0.6, {-0.9, 0, -0.6}, {-0.03, 0, 0.36}, rotation(0.15, {1, 0, 0}), 2, 2.6, blue, true},
              {0.5, 0.6, {1.1, 0, 1.4}, {0.03, 0, -0.36}, rotation(0.45, {0, 0, 1}), 2, 2.2, cyan, true}};
    case Model::spiral:
      return {{1.6, 1.45, {0.1, 0, 0.3}, {0, 0, 0}, rotation(-0.4, {1, 0, -0.8}), 2, 3.1, blue, true}};
    case Model::plummer:
      break;
  }
  // clang-format on
  return {};
}

}  // namespace

Bodies make_bodies(Model model, unsigned count, unsigned seed) {
  const std::vector<Spiral> spirals = spirals_of(model);
  const double kinds = std::max(static_cast<double>(spirals.size()), 1.0);
  Bodies bodies{{Scalar::f32, {count, 4}}, {Scalar::f32, {count, 4}}, {Scalar::f32, {count, 4}}};
  const std::span position = bodies.position.as<glm::vec4>();
  const std::span velocity = bodies.velocity.as<glm::vec4>();
  const std::span look = bodies.look.as<glm::vec4>();

  // The bodies are made in parts, on all cores. The collision's parts continue one sequence of
  // numbers, which recordings depend on. The other models' have a sequence each.
  constexpr unsigned part_size = 1U << 16U;
  std::vector<Job<glm::dvec4>> parts;
  Random next(seed);
  for (unsigned first = 0; first < count; first += part_size) {
    const unsigned end = std::min(first + part_size, count);
    parts.emplace_back([&, first, end, random = next]() mutable {
      glm::dvec4 momentum_and_mass(0);
      for (unsigned i = first; i < end; ++i) {
        const Body body = spirals.empty() ? plummer_body(random)
                                          : spiral_body(spirals[i % spirals.size()], random);
        position[i] = glm::vec4(body.position, body.mass * kinds / count);
        velocity[i] = glm::vec4(body.velocity, 0);
        look[i] = glm::vec4(body.light, body.radius);
        momentum_and_mass += body.mass * glm::dvec4(body.velocity, 1);
      }
      return momentum_and_mass;
    });
    if (model != Model::collision) {
      next = Random(static_cast<unsigned>(next.uniform() * 4294967296.0));
    } else if (end < count) {
      for (unsigned i = first; i < end; ++i) skip_spiral_body(next);
    }
  }
  glm::dvec4 total(0);
  for (const Job<glm::dvec4>& part : parts) total += part.get();
  for (glm::vec4& each : velocity) each -= glm::vec4(dvec3(total) / total.w, 0);
  return bodies;
}

Array looks(unsigned count, unsigned seed) {
  // Up to this count, bodies that were dumped and loaded keep their looks. More would slow loading.
  constexpr unsigned max_generated = 1U << 20;
  const Array sample = make_bodies(Model::collision, std::min(count, max_generated), seed).look;
  Array all(Scalar::f32, {count, 4});
  for (std::size_t done = 0; done < all.bytes.size(); done += sample.bytes.size()) {
    std::copy_n(sample.bytes.data(), std::min(sample.bytes.size(), all.bytes.size() - done),
                &all.bytes[done]);
  }
  return all;
}

}  // namespace app::galaxy
