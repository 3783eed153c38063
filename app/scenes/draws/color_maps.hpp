#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace app::draws {

/// The first one is the default.
const std::vector<std::string>& color_map_names();

/// Returns the color at a position from 0 to 1 in the map with the given index.
glm::vec3 map_color(std::size_t color_map, float position);

}  // namespace app::draws
