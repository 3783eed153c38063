#pragma once

#include "data/input_file.hpp"

namespace app {

/// What uint16 values stand for: themselves, or levels of colour from 0 to 1.
enum class Uint16 { numbers, colors };

/// Reads NumPy's format, versions 1 to 3, in either byte order and either axis order. Number types
/// that an Array cannot hold become `otherwise`, and a value that does not fit it is refused.
/// Throws an InputError that names the file.
Array read_npy(const InputFile& file, Scalar otherwise = Scalar::f32,
               Uint16 meaning = Uint16::numbers, const ShapeCheck& check_shape = {});

void write_npy(const std::filesystem::path& path, const Array& array);

/// Writes an array that is never whole in memory: `produce` gives its elements, of type `given`, to
/// the sink. The file holds them as `stored`.
void write_npy(const std::filesystem::path& path, const ArrayShape& shape, Scalar given,
               Scalar stored, const std::function<void(const Sink&)>& produce);

}  // namespace app
