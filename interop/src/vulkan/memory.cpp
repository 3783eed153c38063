#include "vulkan/memory.hpp"

#include "core/device_scope.hpp"

namespace tandem::vulkan {

namespace os = tandem::detail::os;
using tandem::detail::check_cuda;
using tandem::detail::DeviceScope;
using tandem::detail::fail;

namespace detail {

std::uint32_t device_local_type(const Loader& loader, VkPhysicalDevice physical,
                                std::uint32_t allowed_types) {
  VkPhysicalDeviceMemoryProperties properties{};
  loader.get<PFN_vkGetPhysicalDeviceMemoryProperties>("vkGetPhysicalDeviceMemoryProperties")(
      physical, &properties);
  for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
    const auto flags = properties.memoryTypes[type].propertyFlags;
    if ((allowed_types >> type & 1U) != 0 && (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0)
      return type;
  }
  fail(ErrorCode::not_exportable, "none of the memory types {:#x} is device-local: allow more",
       allowed_types);
}

MemoryState::MemoryState(std::shared_ptr<Device> owner, VkDeviceSize allocation_size,
                         Allocation allocation)
    : device(std::move(owner)),
      size(allocation_size),
      dedicated(allocation == Allocation::dedicated) {
  if (size == 0) fail(ErrorCode::invalid_argument, "memory needs a size above 0");
}

void MemoryState::allocate(std::uint32_t allowed_types, VkBuffer buffer, VkImage image) {
  const VkMemoryDedicatedAllocateInfo tenant{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = image, .buffer = buffer};
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .pNext = dedicated ? &tenant : nullptr,
                                            .handleTypes = os::memory_handle_type};
  const VkMemoryAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &exported,
      .allocationSize = size,
      .memoryTypeIndex = device_local_type(device->loader, device->physical, allowed_types)};
  check_vulkan(device->vkAllocateMemory(device->handle, &info, nullptr, &handle),
               "allocate " + std::to_string(size) + " bytes");
  owned.own(*device, handle, device->vkFreeMemory);
  type_bit = 1U << info.memoryTypeIndex;
}

os::Handle MemoryState::export_handle() const {
  if (handle == VK_NULL_HANDLE) {
    fail(ErrorCode::invalid_argument,
         "there is no VkDeviceMemory to export: pass one to Memory::adopt");
  }
  os::Handle exported;
  check_vulkan(exported.export_memory(device->vkGetDeviceProcAddr, device->handle, handle),
               "export memory");
  return exported;
}

void MemoryState::import(os::Handle exported) {
  const DeviceScope scope(device->cuda.ordinal);
  check_cuda(exported.import_memory(imported.put(), size, dedicated), "import memory",
             "it must be exported from this GPU as memory_handle_type(), and be described with "
             "its whole allocation size and whether it is dedicated");
}

std::byte* MemoryState::mapping() {
  if (pointer.get() == nullptr) {
    const DeviceScope scope(device->cuda.ordinal);
    const cudaExternalMemoryBufferDesc whole{.size = size};
    check_cuda(cudaExternalMemoryGetMappedBuffer(pointer.put(), imported.get(), &whole),
               "map the memory", "its size must be the whole allocation's");
  }
  return static_cast<std::byte*>(pointer.get());
}

Resource::Resource(std::shared_ptr<Device> owner) : device(std::move(owner)) {
  cuda_ordinal = device->cuda.ordinal;
}

Resource::~Resource() { drop_views(); }

Resource& Resource::of(const SharedResource& resource) {
  auto& state = tandem::detail::state_as<Resource>(*tandem::detail::state_of(resource));
  state.device->require_open();
  return state;
}

void Resource::require_exportable(const VkExternalMemoryProperties& support) {
  if ((support.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) == 0) {
    fail(ErrorCode::not_exportable,
         "the driver cannot export a resource with this usage: ask for fewer usage flags");
  }
  dedicated_only_ =
      (support.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT) != 0;
}

VkMemoryRequirements Resource::requirements() const {
  VkMemoryRequirements needs{};
  if (buffer != VK_NULL_HANDLE) {
    device->vkGetBufferMemoryRequirements(device->handle, buffer, &needs);
  } else {
    device->vkGetImageMemoryRequirements(device->handle, image, &needs);
  }
  return needs;
}

void Resource::allocate(Allocation allocation) {
  if (allocation == Allocation::plain) require_not_dedicated_only();
  const VkMemoryRequirements needs = requirements();
  home = make_state<MemoryState>(device, needs.size, allocation);
  home->allocate(needs.memoryTypeBits, buffer, image);
  bind();
  home->import(home->export_handle());
}

void Resource::place(const Placement& placement) {
  require_not_dedicated_only();
  adopt(placement);
  if (home->dedicated || home->handle == VK_NULL_HANDLE) {
    fail(ErrorCode::invalid_argument,
         "nothing new can be bound to dedicated memory, or to memory adopted as a handle: bind "
         "the resource yourself and pass it as `adopted`");
  }
  bind();
}

void Resource::adopt(const Placement& placement) {
  const std::shared_ptr<MemoryState>& memory = Internals::state(placement.memory);
  const VkMemoryRequirements needs = requirements();
  if (placement.offset % needs.alignment != 0) {
    fail(ErrorCode::invalid_argument, "offset {} is misaligned: use a multiple of {}",
         placement.offset, needs.alignment);
  }
  if (placement.offset > memory->size || needs.size > memory->size - placement.offset) {
    fail(ErrorCode::invalid_argument,
         "{} bytes at offset {} do not fit in memory of {} bytes: size it by requirements()",
         needs.size, placement.offset, memory->size);
  }
  if ((needs.memoryTypeBits & memory->type_bit) == 0) {
    fail(ErrorCode::invalid_argument,
         "the memory's type does not suit the resource: allocate it with type bits {:#x}",
         needs.memoryTypeBits);
  }
  home = memory;
  offset = placement.offset;
}

void Resource::bind() {
  check_vulkan(buffer != VK_NULL_HANDLE
                   ? device->vkBindBufferMemory(device->handle, buffer, home->handle, offset)
                   : device->vkBindImageMemory(device->handle, image, home->handle, offset),
               "bind memory");
}

void Resource::require_not_dedicated_only() const {
  if (!dedicated_only_) return;
  fail(ErrorCode::not_exportable,
       "the driver exports this resource only from memory of its own: use Allocation::dedicated");
}

}  // namespace detail

using detail::Internals;
using detail::MemoryState;

VkExternalMemoryHandleTypeFlagBits memory_handle_type() { return os::memory_handle_type; }

Memory::Memory(const Context& context, VkDeviceSize size, std::uint32_t type_bits)
    : state_(detail::make_state<MemoryState>(Internals::device(context), size, Allocation::plain)) {
  state_->allocate(type_bits, VK_NULL_HANDLE, VK_NULL_HANDLE);
  state_->import(state_->export_handle());
}

Memory Memory::adopt(const Context& context, VkDeviceMemory memory, VkDeviceSize size,
                     Allocation allocation) {
  auto state = detail::make_state<MemoryState>(Internals::device(context), size, allocation);
  state->handle = memory;
  state->import(state->export_handle());
  return Memory(std::move(state));
}

Memory Memory::adopt(const Context& context, NativeHandle handle, VkDeviceSize size,
                     Allocation allocation) {
  os::Handle taken(handle);
  auto state = detail::make_state<MemoryState>(Internals::device(context), size, allocation);
  state->import(std::move(taken));
  return Memory(std::move(state));
}

}  // namespace tandem::vulkan
