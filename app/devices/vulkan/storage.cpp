#include "devices/vulkan/storage.hpp"

#include <tandem/vulkan_import.hpp>

#include "data/batches.hpp"
#include "devices/devices.hpp"
#include "devices/formats.hpp"
#include "devices/imports.hpp"
#include "plan/chunks.hpp"

namespace app::vulkan {

constexpr auto general_layout = vk::ImageLayout::eGeneral;
constexpr auto color = vk::ImageAspectFlagBits::eColor;

vk::ImageCreateInfo image_info(const Resource& resource, const Accessors& accessors) {
  using enum vk::ImageUsageFlagBits;
  vk::ImageCreateInfo info{
      .imageType = resource.is_volume() ? vk::ImageType::e3D : vk::ImageType::e2D,
      .format = vk::Format(api_format(resource.format).vulkan),
      .extent = {resource.extent().width, resource.extent().height, resource.depth()},
      .mipLevels = 1,
      .arrayLayers = 1,
      .usage = eSampled | eTransferSrc | eTransferDst};
  if (accessors.compute()) info.usage |= eStorage;
  if (accessors.drawn_to) info.usage |= eColorAttachment;
  return info;
}

Storage::Storage(Device& device, const Resource& resource, const Accessors& accessors,
                 Borrowed borrowed)
    : device_(device),
      resource_{resource.name, resource.kind, resource.format, resource.shape},
      buffer_(borrowed.buffer),
      image_(borrowed.image) {
  const Allocator& allocator = device.allocator();
  if (resource.kind == Kind::buffer) {
    if (!buffer_)
      buffer_ = (own_buffer_ = allocator.local_buffer(resource.allocated_bytes())).handle;
    device.queue().commands().fillBuffer(buffer_, 0, vk::WholeSize, 0);
    return;
  }
  vk::ImageCreateInfo info = image_info(resource, accessors);
  if (!image_) image_ = (own_image_ = allocator.image(info)).handle;
  view_ = prepare(image_, info.format, color);
  device.queue().commands().clearColorImage(image_, general_layout, {},
                                            vk::ImageSubresourceRange{color, 0, 1, 0, 1});
  if (!accessors.depth_tested) return;
  depth_ = allocator.image(
      info.setFormat(depth_format).setUsage(vk::ImageUsageFlagBits::eDepthStencilAttachment));
  depth_view_ = prepare(depth_.handle, depth_format, vk::ImageAspectFlagBits::eDepth);
}

vk::raii::ImageView Storage::prepare(vk::Image image, vk::Format format,
                                     vk::ImageAspectFlags aspect) {
  device_.queue().record_transition(image, aspect, vk::ImageLayout::eUndefined, general_layout);
  return device_.handle().createImageView(
      {.image = image,
       .viewType = resource_.is_volume() ? vk::ImageViewType::e3D : vk::ImageViewType::e2D,
       .format = format,
       .subresourceRange = {aspect, 0, 1, 0, 1}});
}

void Storage::copy(std::size_t offset, std::size_t size, Use use, vk::Buffer other,
                   std::size_t other_offset) const {
  Queue& queue = device_.queue();
  queue.record_barrier();
  const vk::raii::CommandBuffer& commands = queue.commands();
  if (buffer_) {
    if (use == Use::read)
      commands.copyBuffer(buffer_, other, vk::BufferCopy{offset, other_offset, size});
    if (use == Use::write)
      commands.copyBuffer(other, buffer_, vk::BufferCopy{other_offset, offset, size});
  } else {
    const auto [y, z, extent] = box_of(resource_, offset, size);
    const vk::BufferImageCopy rows{
        .bufferOffset = other_offset,
        .imageSubresource = {color, 0, 0, 1},
        .imageOffset = {0, static_cast<std::int32_t>(y), static_cast<std::int32_t>(z)},
        .imageExtent = {extent.x, extent.y, extent.z}};
    if (use == Use::read) commands.copyImageToBuffer(image_, general_layout, other, rows);
    if (use == Use::write) commands.copyBufferToImage(other, image_, general_layout, rows);
  }
  queue.record_host_barrier();
  queue.record_barrier();
  queue.wait_for(queue.submit());
}

void Storage::read(const Sink& sink) const {
  const std::size_t part = chunk_size(resource_);
  const OwnBuffer& staging = device_.staging(part);
  for (std::size_t offset = 0; offset < resource_.bytes(); offset += part) {
    const std::size_t size = std::min(part, resource_.bytes() - offset);
    copy(offset, size, Use::read, staging.handle);
    sink(staging.bytes.first(size));
  }
}

void Storage::write(std::span<const std::byte> bytes) const {
  const std::size_t part = chunk_size(resource_);
  const OwnBuffer& staging = device_.staging(part);
  for (std::size_t offset = 0; offset < bytes.size(); offset += part) {
    const std::size_t size = std::min(part, bytes.size() - offset);
    copy_bytes(staging.bytes.data(), bytes.subspan(offset, size));
    copy(offset, size, Use::write, staging.handle);
  }
}

void Storage::fill(const ExternalMemory& source) const {
  const auto import = ImportCache::get<tandem::vulkan::ImportedBuffer>(
      source, &device_, device_.context_info(),
      tandem::MemoryHandle{source.descriptor, source.size, source.device_uuid},
      tandem::vulkan::BufferInfo{source.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT});
  // The memory is only read, so its owner needs no release.
  import->record_acquire(*device_.queue().commands(), device_.queue().family());
  copy(0, filled_bytes(resource_, source), Use::write, import->handle(), source.offset);
}

}  // namespace app::vulkan

void app::download(Devices& devices, const ExternalMemory& source, std::span<std::byte> bytes) {
  vulkan::Device& device = devices.vulkan(source.device_uuid);
  const vulkan::Storage storage(device, {"download", Kind::buffer, {Scalar::u8, 1}, {bytes.size()}},
                                {}, {});
  // An import that fails must leave no open commands that name the storage.
  device.queue().wait_for(device.queue().submit());
  storage.fill(source);
  storage.read(sink_into(bytes));
}
