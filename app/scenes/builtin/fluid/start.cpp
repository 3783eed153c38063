#include "scenes/builtin/fluid/start.hpp"

#include <glm/glm.hpp>

#include <array>
#include <numbers>

#include "support/parallel.hpp"

namespace app::fluid {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

struct Eddy {
  vec2 centre;
  float radius;  ///< Beyond it, the eddy does nothing.
  float spin;    ///< Radians per unit time at its centre.
};

constexpr std::array<Eddy, 11> eddies{{{{0.36F, 0.47F}, 0.27F, 2.6F},
                                       {{0.67F, 0.56F}, 0.22F, -2.9F},
                                       {{0.08F, 0.63F}, 0.19F, -3.0F},
                                       {{0.88F, 0.35F}, 0.18F, 3.3F},
                                       {{0.58F, 0.27F}, 0.14F, -3.6F},
                                       {{0.14F, 0.29F}, 0.13F, -3.4F},
                                       {{0.47F, 0.74F}, 0.12F, 3.8F},
                                       {{0.87F, 0.72F}, 0.11F, 3.9F},
                                       {{0.25F, 0.92F}, 0.22F, 2.7F},
                                       {{0.70F, 0.97F}, 0.21F, -2.8F},
                                       {{0.99F, 0.06F}, 0.15F, 3.2F}}};

/// Returns the offset from the eddy's nearest periodic copy to `place`.
vec2 offset_from(const Eddy& eddy, vec2 place) {
  const vec2 offset = place - eddy.centre;
  return offset - vec2(glm::ivec2(offset + 4.5F) - 4);
}

float spin_at(const Eddy& eddy, vec2 offset) {
  const float inside = std::max(1 - glm::dot(offset, offset) / (eddy.radius * eddy.radius), 0.0F);
  return eddy.spin * inside * inside * inside;
}

vec2 quarter_turn(vec2 offset) { return {-offset.y, offset.x}; }

vec2 flow_at(vec2 place) {
  vec2 flow(0);
  for (const Eddy& eddy : eddies) {
    const vec2 offset = offset_from(eddy, place);
    flow += spin_at(eddy, offset) * quarter_turn(offset);
  }
  return flow;
}

vec4 ink_at(vec2 place) {
  constexpr float winding_time = 3;
  for (const Eddy& eddy : eddies) {
    const vec2 offset = offset_from(eddy, place);
    const float angle = -winding_time * spin_at(eddy, offset);
    if (angle != 0)
      place += (std::cos(angle) - 1) * offset + std::sin(angle) * quarter_turn(offset);
  }
  const float band = std::sin(full_turn * (3 * place.y + place.x));
  const float shade = 0.5F + 0.5F * std::sin(full_turn * (2 * place.x - place.y));
  const vec3 ink = band > 0 ? glm::mix(vec3(1.1F, 0.04F, 0.24F), vec3(1.2F, 0.6F, 0.03F), shade)
                            : glm::mix(vec3(0.04F, 0.18F, 1), vec3(0.01F, 0.8F, 0.9F), shade);
  return {ink * band * band, 1};
}

template <class Value>
Array sample(unsigned size, Value (*value_at)(vec2)) {
  Array array(Scalar::f32, {size, size, Value::length()});
  in_parallel(size, [size, value_at, cells = array.as<Value>()](std::size_t y) {
    for (unsigned x = 0; x < size; ++x)
      cells[y * size + x] = value_at((vec2(x, y) + 0.5F) / static_cast<float>(size));
  });
  return array;
}

}  // namespace

Array initial_velocity(unsigned size) { return sample(size, flow_at); }

Array initial_dye(unsigned size) { return sample(size, ink_at); }

}  // namespace app::fluid
