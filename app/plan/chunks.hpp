#pragma once

#include "plan/plan.hpp"

namespace app {

/// A run of a resource's bytes: whole rows of an image, and whole slices of a 3D one.
struct Chunk {
  ResourceId resource = 0;
  std::size_t offset = 0;
  std::size_t size = 0;
  bool operator==(const Chunk&) const = default;
};

/// Large enough to copy at the bus's full speed, and small enough to stay in the host's cache.
inline constexpr std::size_t chunk_bytes = std::size_t{8} << 20;

/// Returns the size of all but the resource's last chunk: at most `most` bytes, or one row or slice
/// if that is more.
std::size_t chunk_size(const Resource& resource, std::size_t most = chunk_bytes);

std::vector<Chunk> chunks_of(const Plan& plan, std::span<const ResourceId> ids,
                             std::size_t most = chunk_bytes);

/// Returns a sink that fills `bytes` from its start.
Sink sink_into(std::span<std::byte> bytes);

/// Where a part lies in its image, in pixels. It starts at column 0.
struct Box {
  unsigned y = 0;
  unsigned z = 0;
  Size3 size;
};

Box box_of(const Resource& image, std::size_t offset, std::size_t size);

}  // namespace app
