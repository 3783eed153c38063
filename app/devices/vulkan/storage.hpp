#pragma once

#include "devices/run_setup.hpp"
#include "devices/vulkan/device.hpp"

namespace app::vulkan {

vk::ImageCreateInfo image_info(const Resource& resource, const Accessors& accessors);

/// One copy of a resource. Images are in layout GENERAL for their whole life.
class Storage {
 public:
  /// A buffer or an image that someone else owns, for as long as the Storage lives.
  struct Borrowed {
    vk::Buffer buffer;
    vk::Image image;
  };

  /// Records its clearing in the queue's open command buffer. It allocates what is not borrowed.
  Storage(Device& device, const Resource& resource, const Accessors& accessors, Borrowed borrowed);

  [[nodiscard]] vk::Buffer buffer() const { return buffer_; }
  [[nodiscard]] vk::Image image() const { return image_; }
  [[nodiscard]] vk::ImageView view() const { return view_; }
  /// Returns null unless a draw into the image tests depth.
  [[nodiscard]] vk::ImageView depth_view() const { return depth_view_; }

  void read(const Sink& sink) const;
  void write(std::span<const std::byte> bytes) const;
  void fill(const ExternalMemory& source) const;

 private:
  vk::raii::ImageView prepare(vk::Image image, vk::Format format, vk::ImageAspectFlags aspect);
  /// Copies `size` bytes at `offset` to or from another buffer, after all earlier work, and waits.
  void copy(std::size_t offset, std::size_t size, Use use, vk::Buffer other,
            std::size_t other_offset = 0) const;

  Device& device_;
  Resource resource_;
  OwnImage own_image_;
  OwnImage depth_;
  OwnBuffer own_buffer_;
  vk::Buffer buffer_;
  vk::Image image_;
  vk::raii::ImageView view_{nullptr};
  vk::raii::ImageView depth_view_{nullptr};
};

}  // namespace app::vulkan
