#pragma once

#include "data/input_file.hpp"

namespace app {

/// Reads any PNG, upright, as height × width × 4 bytes, or floats from 0 to 1 if it has 16 bits.
/// Throws an InputError that names the file.
Array read_png(const InputFile& input, const ShapeCheck& check_shape = {});

/// `pixels` is height × width × 4 bytes.
void write_png(const std::filesystem::path& path, const Array& pixels);
/// Returns the bytes of that file.
std::string encode_png(const Array& pixels);

}  // namespace app
