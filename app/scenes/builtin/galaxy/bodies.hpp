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

/// These are in the order of the `model` parameter's choices.
enum class Model {
  collision,  ///< Two spiral galaxies fall into each other.
  tails,      ///< Two pass each other in the sense of their spins, which draws out long tails.
  spiral,     ///< One is seen at a slant.
  plummer,    ///< A Plummer sphere of mass 1 and scale length 1 is in equilibrium.
};

/// Returns bodies with no net momentum. They are the same on every machine.
Bodies make_bodies(Model model, unsigned count, unsigned seed);

/// Looks for bodies from elsewhere: those of the spirals, repeated if there are very many.
Array looks(unsigned count, unsigned seed);

}  // namespace app::galaxy
