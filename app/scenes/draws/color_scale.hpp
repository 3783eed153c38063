#pragma once

#include "scenes/draws/values.hpp"

namespace app::draws {

/// Adds the passes that find the range of resolved values, and returns the buffer that
/// kernels/draw/scale.kernel describes. `white` is 0, except that the automatic range of colors
/// reaches at least from 0 to it.
ResourceId add_color_scale(Canvas& canvas, const Values& values, const ColorScale& scale,
                           float white = 0);

/// The same for values of one channel, with a color bar if it is wanted and has room.
ResourceId add_color_map(Canvas& canvas, const Values& values, const ColorScale& scale);

/// Adds what the coloring of `count` elements needs, and returns what binds it for
/// kernels/draw/coloring.kernel.
std::function<void(PassBuilder&)> add_coloring(Canvas& canvas, const Coloring& coloring,
                                               std::size_t count, glm::vec3 usual_color);

}  // namespace app::draws
