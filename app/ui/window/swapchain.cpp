#include "devices/vulkan/renderer.hpp"

// GLFW declares its Vulkan functions only after Vulkan's header.
#include <GLFW/glfw3.h>

#include <algorithm>

#include "support/errors.hpp"
#include "ui/window/desktop.hpp"
#include "ui/window/vulkan_presenter.hpp"

namespace app::ui {
namespace {

vk::raii::SurfaceKHR create_surface(GLFWwindow* window, vulkan::Device& device) {
  VkSurfaceKHR made = VK_NULL_HANDLE;
  const vk::raii::Instance& instance = device.instance().handle();
  if (!device.enabled(vk::KHRSwapchainExtensionName) ||
      glfwCreateWindowSurface(*instance, window, nullptr, &made) != VK_SUCCESS) {
    throw Unavailable("Vulkan cannot present to this display");
  }
  vk::raii::SurfaceKHR surface(instance, made);
  if (device.physical().getSurfaceSupportKHR(device.queue().family(), surface) == vk::False) {
    throw Unavailable("the Vulkan device cannot present to this display");
  }
  return surface;
}

/// Pictures are already encoded for display, so the format must not encode them again.
vk::SurfaceFormatKHR choose_format(const vulkan::Device& device, vk::SurfaceKHR surface) {
  for (const vk::SurfaceFormatKHR& offered : device.physical().getSurfaceFormatsKHR(surface)) {
    if (offered.format == vk::Format::eB8G8R8A8Unorm ||
        offered.format == vk::Format::eR8G8B8A8Unorm)
      return offered;
  }
  throw Unavailable("the Vulkan surface has no 8-bit format");
}

class Swapchain final : public VulkanTarget {
 public:
  Swapchain(GLFWwindow* window, vulkan::Device& device)
      : window_(window),
        device_(device),
        surface_(create_surface(window, device)),
        format_(choose_format(device, surface_)) {
    create_swapchain();
    while (acquired_.size() < frames_ahead)
      acquired_.push_back(device.handle().createSemaphore({}));
  }

  [[nodiscard]] vk::Format format() const override { return format_.format; }

  bool present(bool vsync, const Draw& draw) override {
    const bool vsync_changed = std::exchange(vsync_, vsync) != vsync;
    if (vsync_changed || stale_ || framebuffer_size(window_) != window_size_) create_swapchain();
    if (stale_) return false;
    try {
      const auto [acquired, index] = swapchain_.acquireNextImage(UINT64_MAX, acquired_[frame_]);
      stale_ = acquired == vk::Result::eErrorOutOfDateKHR;
      if (stale_) return false;
      const Target& target = targets_.at(index);
      draw({.handle = target.image,
            .view = target.view,
            .extent = extent_,
            .final_layout = vk::ImageLayout::ePresentSrcKHR,
            .wait = {acquired_[frame_]},
            .signal = {target.drawn}});
      frame_ = (frame_ + 1) % frames_ahead;
      const vk::Result presented =
          device_.queue().handle().presentKHR(vk::PresentInfoKHR{}
                                                  .setWaitSemaphores(*target.drawn)
                                                  .setSwapchains(*swapchain_)
                                                  .setImageIndices(index));
      stale_ = presented != vk::Result::eSuccess;
    } catch (const vk::OutOfDateKHRError&) {
      stale_ = true;
    }
    return !stale_;
  }

 private:
  struct Target {
    vk::Image image;
    vk::raii::ImageView view;
    vk::raii::Semaphore drawn;
  };

  [[nodiscard]] vk::PresentModeKHR choose_mode() const {
    using enum vk::PresentModeKHR;
    const auto offered = device_.physical().getSurfacePresentModesKHR(surface_);
    // Every Wayland driver has this mode, which neither tears nor blocks while the window is
    // hidden.
    if (on_wayland() && std::ranges::count(offered, eMailbox) != 0) return eMailbox;
    for (const vk::PresentModeKHR mode : {eImmediate, eMailbox}) {
      if (!vsync_ && std::ranges::count(offered, mode) != 0) return mode;
    }
    return eFifo;
  }

  void create_swapchain() {
    device_.queue().drain();
    const vk::SurfaceCapabilitiesKHR limits =
        device_.physical().getSurfaceCapabilitiesKHR(surface_);
    window_size_ = framebuffer_size(window_);
    extent_ = vk::Extent2D{
        std::clamp(window_size_.width, limits.minImageExtent.width, limits.maxImageExtent.width),
        std::clamp(window_size_.height, limits.minImageExtent.height,
                   limits.maxImageExtent.height)};
    stale_ = extent_.width == 0 || extent_.height == 0;
    if (stale_) return;
    targets_.clear();
    swapchain_ = device_.handle().createSwapchainKHR(
        {.surface = surface_,
         .minImageCount = std::min(limits.minImageCount + 1,
                                   limits.maxImageCount != 0 ? limits.maxImageCount : UINT32_MAX),
         .imageFormat = format_.format,
         .imageColorSpace = format_.colorSpace,
         .imageExtent = extent_,
         .imageArrayLayers = 1,
         .imageUsage = vk::ImageUsageFlagBits::eColorAttachment,
         .preTransform = limits.currentTransform,
         .presentMode = choose_mode(),
         .clipped = vk::True,
         .oldSwapchain = swapchain_});
    for (const vk::Image image : swapchain_.getImages()) {
      targets_.push_back({image,
                          device_.handle().createImageView(
                              {.image = image,
                               .viewType = vk::ImageViewType::e2D,
                               .format = format_.format,
                               .subresourceRange = {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1}}),
                          device_.handle().createSemaphore({})});
    }
  }

  GLFWwindow* window_;
  vulkan::Device& device_;
  vk::raii::SurfaceKHR surface_;
  vk::SurfaceFormatKHR format_;
  vk::raii::SwapchainKHR swapchain_{nullptr};
  std::vector<Target> targets_;
  /// Each frame that may be in flight has one.
  std::vector<vk::raii::Semaphore> acquired_;
  std::uint32_t frame_ = 0;
  Extent window_size_;
  vk::Extent2D extent_;
  bool vsync_ = !on_wayland();
  bool stale_ = false;
};

}  // namespace

std::unique_ptr<Presenter> make_window_presenter(Platform& platform, Windows& windows,
                                                 vulkan::Renderer& renderer) {
  try {
    return make_vulkan_presenter(
        platform, renderer.device(),
        std::make_unique<Swapchain>(windows.get(Api::vulkan), renderer.device()));
  } catch (const vk::SystemError&) {
    throw Unavailable("the Vulkan driver refused a swapchain");
  }
}

}  // namespace app::ui
