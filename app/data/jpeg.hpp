#pragma once

#include "data/input_file.hpp"

namespace app {

/// Reads a grey, colour or CMYK JPEG, upright, as height × width × 4 bytes. Throws an InputError
/// that names the file.
Array read_jpeg(const InputFile& input, const ShapeCheck& check_shape = {});

/// `pixels` is height × width × 4 bytes. JPEG has no alpha.
void write_jpeg(const std::filesystem::path& path, const Array& pixels);

}  // namespace app
