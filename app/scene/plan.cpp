#include "scene/plan.hpp"

#include "support/text.hpp"

namespace app {

Shape Resource::array_shape() const {
  Shape full = shape;
  if (format.channels > 1) full.push_back(format.channels);
  return full;
}

std::size_t Resource::bytes() const {
  return element_count(shape) * format.channels * size_of(format.scalar);
}

Extent Resource::extent() const {
  return {static_cast<unsigned>(shape.back()), static_cast<unsigned>(shape.at(shape.size() - 2))};
}

std::size_t Pass::argument_words() const {
  std::size_t words = 0;
  for (const Argument& argument : arguments) words += argument.type == ArgumentType::mat4 ? 16 : 1;
  return words;
}

ResourceId Plan::add(Resource resource) {
  resources.push_back(std::move(resource));
  return resources.size() - 1;
}

KernelId Plan::add(Kernel kernel) {
  kernels.push_back(std::move(kernel));
  return kernels.size() - 1;
}

DrawingId Plan::add(Drawing drawing) {
  drawings.push_back(std::move(drawing));
  return drawings.size() - 1;
}

std::vector<Traffic> traffic_of(const Plan& plan) {
  std::vector<Traffic> traffic(plan.resources.size());
  for (const Kernel& kernel : plan.kernels) {
    for (const Binding& binding : kernel.pass.bindings) {
      traffic.at(binding.resource).kernel_reads |= binding.use != Use::write;
      traffic.at(binding.resource).kernel_writes |= binding.use != Use::read;
    }
  }
  for (const Drawing& drawing : plan.drawings) {
    for (const Binding& binding : drawing.pass.bindings)
      traffic.at(binding.resource).drawn_from = true;
    traffic.at(drawing.target).drawn_to = true;
    traffic.at(drawing.target).depth_tested |= drawing.primitive == Primitive::mesh;
  }
  traffic.at(plan.display).drawn_from = true;
  return traffic;
}

void require_fits(const Plan& plan, const DeviceTraits& device) {
  std::size_t total = 0;
  for (const Resource& resource : plan.resources) {
    total += resource.bytes();
    if (resource.kind == Kind::buffer && resource.bytes() > device.max_buffer_bytes) {
      throw InputError(std::format("'{}' needs {}, but the largest storage buffer on {} is {}",
                                   resource.name, format_bytes(resource.bytes()), device.name,
                                   format_bytes(device.max_buffer_bytes)));
    }
    if (resource.is_volume() && std::ranges::max(resource.shape) > device.max_volume_side) {
      throw InputError(std::format(
          "'{}' has shape {}, but the largest 3D image on {} has {} voxels a side", resource.name,
          to_string(resource.shape), device.name, device.max_volume_side));
    }
    if (resource.kind == Kind::image && std::ranges::max(resource.shape) > device.max_image_side) {
      throw InputError(std::format(
          "'{}' is {}x{}, but the largest image on {} has {} pixels a side", resource.name,
          resource.extent().width, resource.extent().height, device.name, device.max_image_side));
    }
    if (resource.kind == Kind::image && resource.bytes() > device.max_image_bytes) {
      throw InputError(std::format("'{}' needs {}, but the largest image on {} is {}",
                                   resource.name, format_bytes(resource.bytes()), device.name,
                                   format_bytes(device.max_image_bytes)));
    }
  }
  if (device.memory_bytes != 0 && total > device.memory_bytes) {
    throw InputError(std::format("the scene needs {}, but the memory of {} is {}",
                                 format_bytes(total), device.name,
                                 format_bytes(device.memory_bytes)));
  }
  for (const Kernel& kernel : plan.kernels) {
    const Size3 block = kernel.block;
    const Size3 most = device.max_block;
    if (block.x > most.x || block.y > most.y || block.z > most.z ||
        block.x * block.y * block.z > device.max_block_threads) {
      throw InputError(std::format(
          "'{}' has a block of {}x{}x{}, but the limit on {} is {}x{}x{} and {} threads",
          kernel.pass.label, block.x, block.y, block.z, device.name, most.x, most.y, most.z,
          device.max_block_threads));
    }
  }
}

Size3 grid_covering(Size3 threads, Size3 block) {
  return {divide_up(threads.x, block.x), divide_up(threads.y, block.y),
          divide_up(threads.z, block.z)};
}

}  // namespace app
