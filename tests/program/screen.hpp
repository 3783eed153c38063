#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace app {

/// What an X display shows.
struct Screenshot {
  std::size_t width = 0;
  std::size_t height = 0;
  /// The green of each pixel, row by row.
  std::vector<std::uint8_t> greens;
};

Screenshot read_screen(const std::string& display);

}  // namespace app
