#include <format>

#include "core/os_handle.hpp"
#include "core/resource_state.hpp"
#include "vulkan/device.hpp"

namespace tandem::vulkan {
namespace {

namespace os = tandem::detail::os;
using detail::check_vulkan;

/// A buffer or an image in a dedicated allocation, and CUDA's mapping of it.
class Import final : public tandem::detail::ResourceState {
 public:
  explicit Import(std::shared_ptr<const detail::Device> owner) : device(std::move(owner)) {
    check(cudaSetDevice(device->cuda.ordinal));
  }

  ~Import() override {
    drop_views();
    levels.reset();
    pointer.reset();
    external.reset();
    device->vkDestroyBuffer(device->handle, buffer, nullptr);
    device->vkDestroyImage(device->handle, image, nullptr);
    device->vkFreeMemory(device->handle, allocation, nullptr);
  }

  std::span<std::byte> memory() override { return {static_cast<std::byte*>(pointer.get()), size}; }

  cudaArray_t array() override {
    cudaArray_t level = nullptr;
    check(cudaGetMipmappedArrayLevel(&level, levels.get(), 0));
    return level;
  }

  void allocate_and_import(const VkMemoryRequirements& requirements) {
    const VkMemoryDedicatedAllocateInfo dedicated{
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .image = image,
        .buffer = buffer};
    const VkExportMemoryAllocateInfo exported{
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = &dedicated,
        .handleTypes = os::memory_handle_type};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = &exported,
                                    .allocationSize = requirements.size,
                                    .memoryTypeIndex = device_local_type(requirements)};
    check_vulkan(device->vkAllocateMemory(device->handle, &info, nullptr, &allocation),
                 std::format("allocate {} bytes", requirements.size));
    check_vulkan(buffer != VK_NULL_HANDLE
                     ? device->vkBindBufferMemory(device->handle, buffer, allocation, 0)
                     : device->vkBindImageMemory(device->handle, image, allocation, 0),
                 "bind memory");
    os::Handle handle;
    check_vulkan(handle.export_memory(device->vkGetDeviceProcAddr, device->handle, allocation),
                 "export memory");
    handle.import_dedicated_memory(external.put(), requirements.size);
  }

  std::shared_ptr<const detail::Device> device;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkImage image = VK_NULL_HANDLE;
  VkDeviceMemory allocation = VK_NULL_HANDLE;
  std::size_t size = 0;
  CudaHandle<cudaExternalMemory_t, cudaDestroyExternalMemory> external;
  UniqueMemory pointer;
  CudaHandle<cudaMipmappedArray_t, cudaFreeMipmappedArray> levels;

 private:
  [[nodiscard]] std::uint32_t device_local_type(const VkMemoryRequirements& requirements) const {
    VkPhysicalDeviceMemoryProperties properties{};
    device->vkGetPhysicalDeviceMemoryProperties(device->physical, &properties);
    for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
      const bool allowed = (requirements.memoryTypeBits >> type & 1U) != 0;
      const auto flags = properties.memoryTypes[type].propertyFlags;
      if (allowed && (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0) return type;
    }
    throw Error(ErrorCode::not_exportable, "no device-local memory type can hold this resource");
  }
};

Import& import_of(const SharedResource& resource) {
  return dynamic_cast<Import&>(*tandem::detail::state_of(resource));
}

void require_exportable(const VkExternalMemoryProperties& properties) {
  if ((properties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) == 0) {
    throw Error(ErrorCode::not_exportable, "the driver cannot export a resource with this usage");
  }
}

cudaChannelFormatDesc channels_of(VkFormat format) {
  switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM: return {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
    case VK_FORMAT_R16G16B16A16_SFLOAT: return {16, 16, 16, 16, cudaChannelFormatKindFloat};
    case VK_FORMAT_R32_SFLOAT: return {32, 0, 0, 0, cudaChannelFormatKindFloat};
    case VK_FORMAT_R32G32_SFLOAT: return {32, 32, 0, 0, cudaChannelFormatKindFloat};
    case VK_FORMAT_R32G32B32A32_SFLOAT: return {32, 32, 32, 32, cudaChannelFormatKindFloat};
    default:
      throw Error(ErrorCode::unsupported_format,
                  std::format("VkFormat {} cannot be shared with CUDA", static_cast<int>(format)));
  }
}

void record_transfer(const detail::Device& device, VkCommandBuffer commands, std::uint32_t from,
                     std::uint32_t to, std::span<const ResourceRef> resources) {
  const bool releasing = to == VK_QUEUE_FAMILY_EXTERNAL;
  const auto fill = [&](auto barrier) {
    barrier.srcStageMask = barrier.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    (releasing ? barrier.srcAccessMask : barrier.dstAccessMask) =
        VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;
    barrier.srcQueueFamilyIndex = from;
    barrier.dstQueueFamilyIndex = to;
    return barrier;
  };
  std::vector<VkBufferMemoryBarrier2> buffers;
  std::vector<VkImageMemoryBarrier2> images;
  for (const SharedResource& resource : resources) {
    const Import& shared = import_of(resource);
    if (shared.buffer != VK_NULL_HANDLE) {
      buffers.push_back(
          fill(VkBufferMemoryBarrier2{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                      .buffer = shared.buffer,
                                      .size = VK_WHOLE_SIZE}));
    } else {
      images.push_back(fill(VkImageMemoryBarrier2{
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
          .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
          .image = shared.image,
          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                               VK_REMAINING_ARRAY_LAYERS}}));
    }
  }
  const VkDependencyInfo dependency{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
      .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffers.size()),
      .pBufferMemoryBarriers = buffers.data(),
      .imageMemoryBarrierCount = static_cast<std::uint32_t>(images.size()),
      .pImageMemoryBarriers = images.data()};
  device.vkCmdPipelineBarrier2(commands, &dependency);
}

}  // namespace

Buffer::Buffer(const Context& context, const BufferInfo& info)
    : SharedBuffer(std::make_shared<Import>(context.device_)) {
  Import& shared = import_of(*this);
  const detail::Device& device = *shared.device;
  const VkPhysicalDeviceExternalBufferInfo query{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
      .usage = info.usage,
      .handleType = os::memory_handle_type};
  VkExternalBufferProperties support{.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  device.vkGetPhysicalDeviceExternalBufferProperties(device.physical, &query, &support);
  require_exportable(support.externalMemoryProperties);

  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
      .handleTypes = os::memory_handle_type};
  const VkBufferCreateInfo create{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = &external,
                                  .size = info.size,
                                  .usage = info.usage};
  check_vulkan(device.vkCreateBuffer(device.handle, &create, nullptr, &shared.buffer),
               "create a buffer");
  VkMemoryRequirements requirements{};
  device.vkGetBufferMemoryRequirements(device.handle, shared.buffer, &requirements);
  shared.allocate_and_import(requirements);

  const cudaExternalMemoryBufferDesc mapping{.size = requirements.size};
  check(cudaExternalMemoryGetMappedBuffer(shared.pointer.put(), shared.external.get(), &mapping));
  shared.size = info.size;
}

VkBuffer Buffer::handle() const { return import_of(*this).buffer; }

Image::Image(const Context& context, const ImageInfo& info)
    : SharedImage(std::make_shared<Import>(context.device_)) {
  Import& shared = import_of(*this);
  const detail::Device& device = *shared.device;
  const cudaChannelFormatDesc channels = channels_of(info.format);
  const VkPhysicalDeviceExternalImageFormatInfo external_query{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
      .handleType = os::memory_handle_type};
  const VkPhysicalDeviceImageFormatInfo2 query{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
      .pNext = &external_query,
      .format = info.format,
      .type = VK_IMAGE_TYPE_2D,
      .tiling = VK_IMAGE_TILING_OPTIMAL,
      .usage = info.usage};
  VkExternalImageFormatProperties support{.sType =
                                              VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 properties{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                      .pNext = &support};
  check_vulkan(
      device.vkGetPhysicalDeviceImageFormatProperties2(device.physical, &query, &properties),
      "support this image format and usage");
  require_exportable(support.externalMemoryProperties);

  const VkExternalMemoryImageCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
      .handleTypes = os::memory_handle_type};
  const VkImageCreateInfo create{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .pNext = &external,
                                 .imageType = query.type,
                                 .format = info.format,
                                 .extent = info.extent,
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .tiling = query.tiling,
                                 .usage = info.usage};
  check_vulkan(device.vkCreateImage(device.handle, &create, nullptr, &shared.image),
               "create an image");
  VkMemoryRequirements requirements{};
  device.vkGetImageMemoryRequirements(device.handle, shared.image, &requirements);
  shared.allocate_and_import(requirements);

  const bool target = (info.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  const cudaExternalMemoryMipmappedArrayDesc mapping{
      .formatDesc = channels,
      .extent = {info.extent.width, info.extent.height, 0},
      .flags = cudaArraySurfaceLoadStore | (target ? cudaArrayColorAttachment : 0U),
      .numLevels = 1};
  check(cudaExternalMemoryGetMappedMipmappedArray(shared.levels.put(), shared.external.get(),
                                                  &mapping));
}

VkImage Image::handle() const { return import_of(*this).image; }

void Context::record_release(VkCommandBuffer commands, std::uint32_t queue_family,
                             std::span<const ResourceRef> resources) const {
  record_transfer(*device_, commands, queue_family, VK_QUEUE_FAMILY_EXTERNAL, resources);
}

void Context::record_acquire(VkCommandBuffer commands, std::uint32_t queue_family,
                             std::span<const ResourceRef> resources) const {
  record_transfer(*device_, commands, VK_QUEUE_FAMILY_EXTERNAL, queue_family, resources);
}

}  // namespace tandem::vulkan
