#pragma once

#include "scenes/draws/draws.hpp"
#include "scenes/user/scope.hpp"

namespace app::folder {

/// Makes one draw, once the sizes of the scene's resources are known.
using DrawEntry = std::function<draws::Item(const std::vector<Size3>& sizes)>;

/// Reads one of the [[draws]].
DrawEntry read_draw(const Entry& entry, Scope& scope);

/// Reads a list of three numbers.
glm::vec3 read_vector(const Entry& entry, double least = -1e37, double most = 1e37);

}  // namespace app::folder
