#pragma once

#include <filesystem>

#include "data/array.hpp"

namespace app {

/// Reads NumPy's format, versions 1 to 3, in either byte order and either axis order. Number types
/// that an Array cannot hold become float32. Throws an InputError that names the file.
Array read_npy(const std::filesystem::path& path);

void write_npy(const std::filesystem::path& path, const Array& array);

}  // namespace app
