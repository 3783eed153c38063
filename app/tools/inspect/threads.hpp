#pragma once

// Launches a grid in which every thread records its own place in the hierarchy.

#include "backends/registry.hpp"
#include "engine/instruments.hpp"

namespace app {

struct LaunchShape {
  Size3 grid;
  Size3 block;
  bool operator==(const LaunchShape&) const = default;
};

/// The fields are laid out as the kernels write them. `warp`, `lane` and `sm` may be unknown_id.
struct ThreadRecord {
  Size3 grid_size;
  std::uint32_t local_index;
  Size3 block;
  std::uint32_t global_index;
  Size3 block_size;
  std::uint32_t warp;
  Size3 thread;
  std::uint32_t lane;
  Size3 position;  ///< In the whole grid.
  std::uint32_t sm;
};

struct RecordedThread : ThreadRecord {
  /// How many threads had started before this one.
  std::uint32_t order;
};

struct Launch {
  LaunchShape shape;
  std::uint32_t warp_size = unknown_id;
  /// The threads are ordered by global index.
  std::vector<RecordedThread> threads;

  /// Returns the threads in the same block as `thread`.
  [[nodiscard]] std::span<const RecordedThread> block_of(const ThreadRecord& thread) const {
    const std::size_t size = shape.block.volume();
    return std::span(threads).subspan(thread.global_index / size * size, size);
  }
};

/// The launch limits of a backend's compute API, each under that API's name for it.
struct LaunchLimits {
  std::string grid_name;
  Size3 grid;
  std::string block_name;
  Size3 block;
  std::string threads_name;
  unsigned threads;
};

LaunchLimits launch_limits(const BackendInfo& backend_info, const DeviceTraits& device);

Plan plan_threads(const LaunchShape& shape, const DeviceTraits& device);

/// Throws an InputError that names the limit if the shape is past one of the device's, or has more
/// than `most_threads`.
Launch record_launch(const BackendInfo& backend_info, Devices& devices, const LaunchShape& shape,
                     std::size_t most_threads = std::size_t{1} << 22);

/// Returns the number, or `otherwise` if it is unknown_id.
std::string id_text(std::uint32_t id, const char* otherwise = "unknown");
/// Returns a text such as "3, 2, 1".
std::string axes_text(Size3 axes);

}  // namespace app
