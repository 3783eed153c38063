#pragma once

#include <tandem/vulkan.hpp>

#include "backends/shared_set.hpp"
#include "devices/vulkan/storage.hpp"

namespace app {

/// One copy of the shared resources, in memory that Vulkan has exported to CUDA.
struct ExportedSet : SharedSet<tandem::vulkan::Buffer, tandem::vulkan::Image> {
  ExportedSet(const tandem::vulkan::Context& context, const RunSetup& setup,
              const ResourceLocations& locations, unsigned slot, bool for_opengl) {
    using namespace tandem::vulkan;
    for (const ResourceId id : locations.shared()) {
      const Resource& resource = setup.plan.resources[id];
      if (resource.kind == Kind::buffer) {
        const BufferInfo info{resource.allocated_bytes(),
                              static_cast<VkBufferUsageFlags>(app::vulkan::buffer_usage)};
        add(id, setup.store->get<Buffer>(id, slot, context, info));
      } else {
        const VkImageCreateInfo wanted = app::vulkan::image_info(resource, locations.accessors(id));
        const ImageInfo info{.format = wanted.format,
                             .extent = wanted.extent,
                             .usage = wanted.usage,
                             .shape = resource.is_volume() ? tandem::vulkan::Shape::volume
                                                           : tandem::vulkan::Shape::plane,
                             .for_opengl = for_opengl};
        add(id, setup.store->get<Image>(id, slot, context, info));
      }
    }
  }
};

}  // namespace app
