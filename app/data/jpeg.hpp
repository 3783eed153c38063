#pragma once

#include <filesystem>

#include "data/array.hpp"

namespace app {

/// A grey or colour JPEG as height × width × 4 bytes. Throws an InputError that names the file.
Array read_jpeg(const std::filesystem::path& path);

}  // namespace app
