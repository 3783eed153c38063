#pragma once

#include "data/input_file.hpp"

namespace app {

struct NpyOptions {
  /// What number types become if an Array cannot hold them. A value that does not fit is refused.
  Scalar otherwise = Scalar::f32;
  /// Reads uint16 as levels of colour, from 0 to 1.
  bool normalize_uint16 = false;
  ShapeCheck check_shape;
};

/// Reads NumPy's format, versions 1 to 3, in either byte order and either axis order. Throws an
/// InputError that names the file.
Array read_npy(const InputFile& file, const NpyOptions& options = {});

void write_npy(const std::filesystem::path& path, const Array& array);

/// For an array that is never whole in memory: `produce` gives its elements, of type `given`, to
/// the sink. The file holds them as `stored`.
void write_npy(const std::filesystem::path& path, const Shape& shape, Scalar given, Scalar stored,
               const std::function<void(const Sink&)>& produce);

}  // namespace app
