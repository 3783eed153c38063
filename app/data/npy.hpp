#pragma once

#include <filesystem>

#include "data/array.hpp"

namespace app {

/// Reads NumPy's format, versions 1 to 3, in either byte order and either axis order. Number types
/// that an Array cannot hold become `otherwise`. Throws an InputError that names the file.
Array read_npy(const std::filesystem::path& path, Scalar otherwise = Scalar::f32);

void write_npy(const std::filesystem::path& path, const Array& array);

/// For an array that is never whole in memory: `produce` gives its elements, of type `given`, to
/// the sink. The file holds them as `stored`.
void write_npy(const std::filesystem::path& path, const Shape& shape, Scalar given, Scalar stored,
               const std::function<void(const Sink&)>& produce);

}  // namespace app
