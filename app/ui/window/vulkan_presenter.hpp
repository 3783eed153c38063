#pragma once

#include "devices/vulkan/device.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {

/// The place where a Vulkan presenter's frames go. The queue is idle when it is destroyed.
class VulkanTarget {
 public:
  /// A frame is begun only once the one that is this many before it has finished.
  static constexpr std::uint32_t frames_ahead = 2;

  /// The image to draw one frame in. Its contents are replaced.
  struct Image {
    vk::Image handle;
    vk::ImageView view;
    vk::Extent2D extent;
    vk::ImageLayout final_layout{};
    /// If this is set, it is called to record more once the image is in its final layout.
    std::function<void()> record_more;
    vulkan::Signal wait;
    vulkan::Signal signal;
  };
  /// Submits the frame, and returns the submission's number.
  using Draw = std::function<std::uint64_t(const Image&)>;

  virtual ~VulkanTarget() = default;

  [[nodiscard]] virtual vk::Format format() const = 0;
  /// Calls `draw` and presents the result. Returns false if the frame had to be dropped.
  virtual bool present(bool vsync, const Draw& draw) = 0;
};

/// Shows the pictures of backends on this device.
std::unique_ptr<Presenter> make_vulkan_presenter(Platform& platform, vulkan::Device& device,
                                                 std::unique_ptr<VulkanTarget> target);

}  // namespace app::ui
