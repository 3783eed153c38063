#pragma once

#include <cstddef>
#include <string>

namespace app {

struct Extent {
  unsigned width = 0;
  unsigned height = 0;
  bool operator==(const Extent&) const = default;
};

struct Size3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
  bool operator==(const Size3&) const = default;
};

enum class DeviceClass { software, integrated, discrete };

/// What a scene may know about the backend that will run it.
struct DeviceTraits {
  std::string name;
  std::string driver;
  DeviceClass device_class = DeviceClass::discrete;
  /// Without subgroups, the dialect emulates warps of `warp_size` through shared memory.
  bool subgroups = false;
  unsigned warp_size = 8;
  unsigned max_block_threads = 1024;
  Size3 max_block{1024, 1024, 64};
  Size3 max_grid{65535, 65535, 65535};
  std::size_t max_shared_bytes = 32768;
  std::size_t max_buffer_bytes = std::size_t{1} << 27;
  unsigned max_image_side = 16384;
  std::size_t memory_bytes = 0;  ///< 0 if the API cannot tell
};

}  // namespace app
