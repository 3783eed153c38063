#pragma once

#include "data/dataset.hpp"

namespace app {

/// Reads each layer of each part of an OpenEXR file: its R, G, B and A as a picture, and any other
/// channel as an array of its own.
std::vector<Dataset> read_exr(const InputFile& file, const ReadOptions& options);

}  // namespace app
