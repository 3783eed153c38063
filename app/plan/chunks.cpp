#include "plan/chunks.hpp"

#include <algorithm>

#include "data/batches.hpp"

namespace app {
namespace {

std::size_t unit_of(const Resource& resource) {
  if (resource.format.structure != nullptr) return resource.format.bytes();
  return resource.kind == Kind::image ? resource.bytes() / resource.shape.front() : 1;
}

}  // namespace

std::size_t chunk_size(const Resource& resource, std::size_t most) {
  const std::size_t unit = unit_of(resource);
  return std::clamp(most / unit * unit, unit, resource.bytes());
}

std::vector<Chunk> chunks_of(const Plan& plan, std::span<const ResourceId> ids, std::size_t most) {
  std::vector<Chunk> parts;
  for (const ResourceId id : ids) {
    const std::size_t total = plan.resources[id].bytes();
    const std::size_t step = chunk_size(plan.resources[id], most);
    for (std::size_t offset = 0; offset < total; offset += step)
      parts.push_back({id, offset, std::min(step, total - offset)});
  }
  return parts;
}

Sink sink_into(std::span<std::byte> bytes) {
  return [next = bytes.data()](std::span<const std::byte> part) mutable {
    copy_bytes(next, part);
    next += part.size();
  };
}

Box box_of(const Resource& image, std::size_t offset, std::size_t size) {
  const auto [width, height] = image.extent();
  const auto first = static_cast<unsigned>(offset / unit_of(image));
  const auto count = static_cast<unsigned>(size / unit_of(image));
  return image.is_volume() ? Box{0, first, {width, height, count}} : Box{first, 0, {width, count}};
}

}  // namespace app
