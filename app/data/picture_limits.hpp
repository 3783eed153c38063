#pragma once

#include <format>

#include "support/errors.hpp"

namespace app {

/// Refuses a size that a picture's header claims, before anything is allocated for it.
inline void require_plausible_picture(std::size_t width, std::size_t height, std::size_t file_bytes,
                                      double most_pixels_per_byte) {
  constexpr std::size_t longest_side = 32768;
  if (width > longest_side || height > longest_side) {
    throw InputError(
        std::format("it is {}x{}; the limit is {} on a side", width, height, longest_side));
  }
  if (static_cast<double>(width * height) >
      static_cast<double>(file_bytes) * most_pixels_per_byte) {
    throw InputError(std::format("it is truncated: {} bytes cannot hold {}x{} pixels", file_bytes,
                                 width, height));
  }
}

}  // namespace app
