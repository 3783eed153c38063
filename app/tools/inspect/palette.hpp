#pragma once

#include <glm/gtc/type_precision.hpp>

#include <cstdint>

namespace app {

using Rgba = glm::u8vec4;

/// Neighbouring numbers get very different colours.
Rgba distinct_colour(std::uint32_t number);

/// Returns a colour from black at 0, through purple and orange, to pale yellow at 1.
Rgba heat_colour(float share);

}  // namespace app
