#pragma once

#include "data/dataset.hpp"

namespace app {

/// Reads the vertices of a PLY file, and its faces as triangles or else its edges as lines.
Dataset read_ply(const InputFile& file);

}  // namespace app
