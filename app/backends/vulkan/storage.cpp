#include "backends/vulkan/storage.hpp"

#include "backends/parts.hpp"
#include "data/batches.hpp"

namespace app::vulkan {

constexpr auto general = vk::ImageLayout::eGeneral;
constexpr auto colour = vk::ImageAspectFlagBits::eColor;
constexpr auto device_local = vk::MemoryPropertyFlagBits::eDeviceLocal;

/// Host-visible memory through which a resource moves in parts, of whole rows if it is an image
/// and of whole slices if it is a 3D one.
class Storage::Staging {
 public:
  Staging(Device& device, const Resource& resource)
      : queue_(device.queue()),
        total_(resource.bytes()),
        part_(part_size(resource)),
        host_(device.staging(part_)) {}

  [[nodiscard]] vk::Buffer buffer() const { return host_.handle; }
  [[nodiscard]] std::byte* data() const { return host_.bytes.data(); }

  void for_each_part(const std::function<void(std::size_t offset, std::size_t size)>& move) const {
    for (std::size_t offset = 0; offset < total_; offset += part_)
      move(offset, std::min(part_, total_ - offset));
  }

  /// Runs the copy that `record` records, after all earlier work and before the host goes on.
  void copy(const std::function<void(const vk::raii::CommandBuffer&)>& record) const {
    queue_.record_barrier();
    record(queue_.commands());
    queue_.record_host_barrier();
    queue_.record_barrier();
    queue_.wait_for(queue_.submit());
  }

 private:
  Queue& queue_;
  std::size_t total_;
  std::size_t part_;
  const OwnBuffer& host_;
};

Storage::Storage(Device& device, const Resource& resource, const Traffic& traffic,
                 const Lender& lender)
    : device_(device), resource_(resource) {
  if (resource.kind == Kind::buffer) {
    if (lender.buffer) {
      buffer_ = lender.buffer({.size = resource.bytes(), .usage = buffer_usage});
    } else {
      own_buffer_ = device.local_buffer(resource.bytes());
      buffer_ = own_buffer_.handle;
    }
    device.queue().commands().fillBuffer(buffer_, 0, vk::WholeSize, 0);
    return;
  }

  using enum vk::ImageUsageFlagBits;
  vk::ImageCreateInfo info{
      .imageType = resource.is_volume() ? vk::ImageType::e3D : vk::ImageType::e2D,
      .format = pixel_format(resource.format),
      .extent = {resource.extent().width, resource.extent().height, resource.depth()},
      .mipLevels = 1,
      .arrayLayers = 1,
      .usage = eSampled | eTransferSrc | eTransferDst};
  if (traffic.compute()) info.usage |= eStorage;
  if (traffic.drawn_to) info.usage |= eColorAttachment;
  image_ = lender.image ? lender.image(info) : create_image(info);
  view_ = prepare(image_, info.format, colour);
  device.queue().commands().clearColorImage(image_, general, {},
                                            vk::ImageSubresourceRange{colour, 0, 1, 0, 1});
  if (traffic.depth_tested) {
    depth_view_ =
        prepare(create_image(info.setFormat(depth_format).setUsage(eDepthStencilAttachment)),
                depth_format, vk::ImageAspectFlagBits::eDepth);
  }
}

vk::Image Storage::create_image(const vk::ImageCreateInfo& info) {
  const vk::raii::Image& image = own_images_.emplace_back(device_.handle(), info);
  image.bindMemory(
      memory_.emplace_back(device_.allocate(image.getMemoryRequirements(), device_local)), 0);
  return image;
}

vk::raii::ImageView Storage::prepare(vk::Image image, vk::Format format,
                                     vk::ImageAspectFlags aspect) {
  device_.queue().record_transition(image, aspect, vk::ImageLayout::eUndefined, general);
  return device_.handle().createImageView(
      {.image = image,
       .viewType = resource_.is_volume() ? vk::ImageViewType::e3D : vk::ImageViewType::e2D,
       .format = format,
       .subresourceRange = {aspect, 0, 1, 0, 1}});
}

vk::BufferImageCopy Storage::rows(std::size_t offset, std::size_t size) const {
  const Box box = box_of(resource_, offset, size);
  return {.imageSubresource = {colour, 0, 0, 1},
          .imageOffset = {0, static_cast<std::int32_t>(box.y), static_cast<std::int32_t>(box.z)},
          .imageExtent = {box.size.x, box.size.y, box.size.z}};
}

void Storage::read(std::span<std::byte> bytes) const { read_in_parts(sink_into(bytes)); }

void Storage::read_in_parts(const Sink& sink) const {
  const Staging staging(device_, resource_);
  staging.for_each_part([&](std::size_t offset, std::size_t size) {
    staging.copy([&](const vk::raii::CommandBuffer& commands) {
      if (buffer_) {
        commands.copyBuffer(buffer_, staging.buffer(), vk::BufferCopy{offset, 0, size});
      } else {
        commands.copyImageToBuffer(image_, general, staging.buffer(), rows(offset, size));
      }
    });
    sink({staging.data(), size});
  });
}

void Storage::write(std::span<const std::byte> bytes) const {
  const Staging staging(device_, resource_);
  staging.for_each_part([&](std::size_t offset, std::size_t size) {
    copy_bytes(staging.data(), bytes.subspan(offset, size));
    staging.copy([&](const vk::raii::CommandBuffer& commands) {
      if (buffer_) {
        commands.copyBuffer(staging.buffer(), buffer_, vk::BufferCopy{0, offset, size});
      } else {
        commands.copyBufferToImage(staging.buffer(), image_, general, rows(offset, size));
      }
    });
  });
}

}  // namespace app::vulkan
