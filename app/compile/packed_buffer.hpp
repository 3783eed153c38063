#pragma once

#include <cstdint>

namespace app {

/// A buffer whose elements lie closer together than those that the shader declares for it.
struct PackedBuffer {
  std::uint32_t binding = 0;
  /// This is 1 for bytes, which the shader declares as uint, and 2 for halves, declared as float.
  std::uint32_t scalar_bytes = 4;
  std::uint32_t channels = 1;
  /// The number of bytes between the last element and the end of its word.
  std::uint32_t spare_bytes = 0;
  bool written = false;
};

}  // namespace app
