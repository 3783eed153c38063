#pragma once

#include "data/array.hpp"

namespace app::galaxy {

/// Each is count × 4 floats.
struct Bodies {
  Array position;  ///< x, y, z, mass
  Array velocity;
  /// Red, green and blue light, then the sprite's radius. Negative light is dust.
  Array look;
};

/// Returns two spiral galaxies on a collision course, with no net momentum. The same on every
/// machine.
Bodies colliding_spirals(unsigned count, unsigned seed);

/// Looks for bodies from elsewhere: those of the spirals, repeated if there are very many.
Array looks(unsigned count, unsigned seed);

}  // namespace app::galaxy
