#pragma once

#include "backends/vulkan/device.hpp"

namespace app::vulkan {

/// One copy of a resource. Images are in layout GENERAL for their whole life.
class Storage {
 public:
  /// Create the object in memory that someone else owns, for as long as the Storage lives.
  struct Lender {
    std::function<vk::Buffer(const vk::BufferCreateInfo&)> buffer;
    std::function<vk::Image(const vk::ImageCreateInfo&)> image;
  };

  /// Records its clearing in the queue's open command buffer. `lender` may be empty.
  Storage(Device& device, const Resource& resource, const Traffic& traffic, const Lender& lender);

  [[nodiscard]] vk::Buffer buffer() const { return buffer_; }
  [[nodiscard]] vk::Image image() const { return image_; }
  [[nodiscard]] vk::ImageView view() const { return view_; }
  /// Null unless a mesh is drawn into the image.
  [[nodiscard]] vk::ImageView depth_view() const { return depth_view_; }

  void read(std::span<std::byte> bytes) const;
  void read_in_parts(const Sink& sink) const;
  void write(std::span<const std::byte> bytes) const;

 private:
  class Staging;

  vk::Image create_image(const vk::ImageCreateInfo& info);
  vk::raii::ImageView prepare(vk::Image image, vk::Format format, vk::ImageAspectFlags aspect);
  [[nodiscard]] vk::BufferImageCopy rows(std::size_t offset, std::size_t size) const;

  Device& device_;
  const Resource& resource_;
  std::vector<vk::raii::DeviceMemory> memory_;
  std::vector<vk::raii::Image> own_images_;
  OwnBuffer own_buffer_;
  vk::Buffer buffer_;
  vk::Image image_;
  vk::raii::ImageView view_{nullptr};
  vk::raii::ImageView depth_view_{nullptr};
};

}  // namespace app::vulkan
