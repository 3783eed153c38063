#include "plan/plan.hpp"

#include "data/struct_type.hpp"
#include "support/text.hpp"

namespace app {

std::string type_name(Kind kind, ElementFormat format) {
  if (kind == Kind::image) {
    return std::format("{}{}{}", std::string_view("rgba", format.channels),
                       8 * size_of(format.scalar), format.scalar == Scalar::u8 ? "" : "f");
  }
  if (format.structure != nullptr) return format.structure->name;
  const auto named = [&](std::string_view scalar, std::string_view vector) {
    return format.channels == 1 ? std::string(scalar)
                                : std::format("{}{}", vector, format.channels);
  };
  if (format.scalar == Scalar::u8) return named("byte", "byte");
  if (format.scalar == Scalar::f16) return named("half", "half");
  if (format.scalar == Scalar::f32) return named("float", "vec");
  if (format.scalar == Scalar::i32) return named("int", "ivec");
  return format.scalar == Scalar::u32 ? named("uint", "uvec") : named("double", "dvec");
}

bool Binding::can_bind(ResourceId id) const {
  return id == resource || std::ranges::count(alternatives, id) != 0;
}

std::vector<ResourceId> Plan::pictures() const {
  std::vector<ResourceId> all = other_pictures;
  all.insert(all.begin(), display);
  return all;
}

ArrayShape Resource::array_shape() const {
  ArrayShape full = shape;
  if (format.channels > 1 || format.structure != nullptr) full.push_back(format.channels);
  return full;
}

std::size_t Resource::bytes() const { return element_count(shape) * format.bytes(); }

Extent Resource::extent() const {
  return {static_cast<unsigned>(shape.back()), static_cast<unsigned>(shape.at(shape.size() - 2))};
}

std::size_t Argument::words() const {
  return type == ArgumentType::mat4 ? 16 : type == ArgumentType::vec3 ? 3 : 1;
}

std::string_view Argument::type_name() const {
  constexpr std::array names{"float", "int", "uint", "mat4", "bool", "vec3"};
  return names.at(static_cast<std::size_t>(type));
}

std::size_t Pass::argument_word(std::size_t index) const {
  std::size_t word = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].type == ArgumentType::vec3) word = (word + 3) / 4 * 4;
    if (i == index) break;
    word += arguments[i].words();
  }
  return word;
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

std::vector<Accessors> accessors_of(const Plan& plan) {
  std::vector<Accessors> accessors(plan.resources.size());
  const auto note = [&](const Binding& binding, bool Accessors::* how) {
    accessors.at(binding.resource).*how = true;
    for (const ResourceId id : binding.alternatives) accessors.at(id).*how = true;
  };
  for (const Kernel& kernel : plan.kernels) {
    for (const Binding& binding : kernel.pass.bindings) {
      if (binding.use != Use::write) note(binding, &Accessors::kernel_reads);
      if (binding.use != Use::read) note(binding, &Accessors::kernel_writes);
    }
  }
  for (const Drawing& drawing : plan.drawings) {
    for (const Binding& binding : drawing.pass.bindings) note(binding, &Accessors::drawn_from);
    for (const std::optional<ResourceId> id : {drawing.indices, drawing.counts}) {
      if (id) accessors.at(*id).drawn_from = true;
    }
    accessors.at(drawing.target).drawn_to = true;
    accessors.at(drawing.target).depth_tested |= drawing.depth != Depth::ignore;
  }
  for (const ResourceId id : plan.pictures()) accessors.at(id).drawn_from = true;
  for (ResourceId id = 0; id < accessors.size(); ++id)
    accessors[id].filled = plan.resources[id].role == Role::input;
  return accessors;
}

unsigned count_bindings(const Plan& plan, std::span<const Binding> bindings, Kind kind) {
  return static_cast<unsigned>(std::ranges::count(
      bindings, kind, [&](const Binding& each) { return plan.resources.at(each.resource).kind; }));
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
    const auto require_at_most = [&](std::size_t count, unsigned limit, std::string_view what) {
      if (count <= limit) return;
      throw InputError(std::format("'{}' binds {} {}, but the limit on {} is {}", kernel.pass.label,
                                   count, what, device.name, limit));
    };
    const std::size_t buffers = count_bindings(plan, kernel.pass.bindings, Kind::buffer);
    const std::size_t all = kernel.pass.bindings.size();
    require_at_most(buffers, device.max_buffer_bindings, "buffers");
    require_at_most(all - buffers, device.max_image_bindings, "images");
    require_at_most(all, device.max_bindings, "buffers and images");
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
