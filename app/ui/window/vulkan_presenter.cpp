#include "devices/vulkan/renderer.hpp"

// GLFW declares its Vulkan functions only after Vulkan's header.
#include <GLFW/glfw3.h>
#include <imgui_impl_vulkan.h>

#include <algorithm>
#include <format>

#include "support/errors.hpp"
#include "ui/window/desktop.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {
namespace {

constexpr auto colour = vk::ImageAspectFlagBits::eColor;
constexpr std::uint32_t frames_ahead = 2;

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

class VulkanPresenter final : public Presenter {
 public:
  VulkanPresenter(Platform& platform, Windows& windows, vulkan::Device& device)
      : Presenter(platform, Api::vulkan),
        window_(windows.get(Api::vulkan)),
        device_(device),
        surface_(create_surface(window_, device)),
        format_(choose_format(device, surface_)),
        sampler_(vulkan::linear_sampler(device.handle())) {
    create_swapchain();
    for (InFlight& frame : in_flight_) frame.acquired = device.handle().createSemaphore({});
    ImGui_ImplVulkan_InitInfo info{
        .ApiVersion = vk::ApiVersion13,
        .Instance = *device.instance().handle(),
        .PhysicalDevice = *device.physical(),
        .Device = *device.handle(),
        .QueueFamily = device.queue().family(),
        .Queue = *device.queue().handle(),
        .DescriptorPoolSize = 32,
        .MinImageCount = frames_ahead,
        .ImageCount = frames_ahead,
        .UseDynamicRendering = true,
        .PipelineRenderingCreateInfo =
            vk::PipelineRenderingCreateInfo{}.setColorAttachmentFormats(format_.format),
        .CheckVkResultFn = [](VkResult result) {
          if (result < 0)
            throw std::runtime_error(
                std::format("Dear ImGui's Vulkan call failed ({})", static_cast<int>(result)));
        }};
    if (!ImGui_ImplVulkan_Init(&info))
      throw std::runtime_error("Dear ImGui cannot draw with Vulkan");
  }

  ~VulkanPresenter() override {
    device_.queue().drain();
    ImGui_ImplVulkan_Shutdown();
  }

  ImTextureID picture(Backend& backend, ResourceId id) override {
    backend.take_back();
    return texture_of(std::get<vulkan::Renderer*>(backend.graphics())->storage(id));
  }

  ImTextureID upload(const Array& pixels) override {
    const ArrayShape shape{pixels.shape.at(0), pixels.shape.at(1)};
    if (!uploaded_ || upload_.shape != shape) {
      device_.queue().wait_for(device_.queue().submit());
      upload_.shape = shape;
      uploaded_.emplace(device_, upload_, Accessors{}, vulkan::Storage::Borrowed{});
    }
    uploaded_->write(pixels.bytes);
    return texture_of(*uploaded_);
  }

 private:
  bool draw_and_present(bool vsync) override {
    const bool vsync_changed = std::exchange(vsync_, vsync) != vsync;
    if (vsync_changed || stale_ || framebuffer_size(window_) != window_size_) create_swapchain();
    if (stale_) return false;
    try {
      const auto [acquired, index] =
          swapchain_.acquireNextImage(UINT64_MAX, in_flight_[frame_].acquired);
      stale_ = acquired == vk::Result::eErrorOutOfDateKHR;
      if (stale_) return false;
      const Target& target = targets_.at(index);
      draw(target);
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

  struct Target {
    vk::Image image;
    vk::raii::ImageView view;
    vk::raii::Semaphore drawn;
  };

  struct InFlight {
    vk::raii::Semaphore acquired{nullptr};
    std::vector<VkDescriptorSet> textures;
    std::uint64_t submission = 0;
  };

  ImTextureID texture_of(const vulkan::Storage& image) {
    VkDescriptorSet texture =
        ImGui_ImplVulkan_AddTexture(*sampler_, image.view(), VK_IMAGE_LAYOUT_GENERAL);
    in_flight_[frame_].textures.push_back(texture);
    return reinterpret_cast<ImTextureID>(texture);
  }

  void begin_renderer_frame() override {
    device_.queue().wait_for(in_flight_[frame_].submission);
    for (VkDescriptorSet texture : std::exchange(in_flight_[frame_].textures, {}))
      ImGui_ImplVulkan_RemoveTexture(texture);
    ImGui_ImplVulkan_NewFrame();
  }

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
      targets_.push_back(
          {image,
           device_.handle().createImageView({.image = image,
                                             .viewType = vk::ImageViewType::e2D,
                                             .format = format_.format,
                                             .subresourceRange = {colour, 0, 1, 0, 1}}),
           device_.handle().createSemaphore({})});
    }
  }

  void draw(const Target& target) {
    using enum vk::ImageLayout;
    vulkan::Queue& queue = device_.queue();
    const vk::raii::CommandBuffer& commands = queue.commands();
    queue.record_barrier();
    queue.record_transition(target.image, colour, eUndefined, eColorAttachmentOptimal);
    const vk::RenderingAttachmentInfo attachment{.imageView = target.view,
                                                 .imageLayout = eColorAttachmentOptimal,
                                                 .loadOp = vk::AttachmentLoadOp::eClear};
    commands.beginRendering(
        vk::RenderingInfo{.renderArea = {.extent = extent_}, .layerCount = 1}.setColorAttachments(
            attachment));
    // During a resize the swapchain can differ from the size that ImGui laid out for.
    ImDrawData& data = *ImGui::GetDrawData();
    data.DisplaySize = {static_cast<float>(extent_.width) / data.FramebufferScale.x,
                        static_cast<float>(extent_.height) / data.FramebufferScale.y};
    ImGui_ImplVulkan_RenderDrawData(&data, *commands);
    commands.endRendering();
    queue.record_transition(target.image, colour, eColorAttachmentOptimal, ePresentSrcKHR);
    queue.record_barrier();  // The next frame overwrites the picture.
    in_flight_[frame_].submission = queue.submit({in_flight_[frame_].acquired}, {target.drawn});
    frame_ = (frame_ + 1) % frames_ahead;
  }

  GLFWwindow* window_;
  vulkan::Device& device_;
  vk::raii::SurfaceKHR surface_;
  vk::SurfaceFormatKHR format_;
  vk::raii::Sampler sampler_;
  Resource upload_{"upload", Kind::image, rgba8};
  std::optional<vulkan::Storage> uploaded_;
  vk::raii::SwapchainKHR swapchain_{nullptr};
  std::vector<Target> targets_;
  std::array<InFlight, frames_ahead> in_flight_;
  std::uint32_t frame_ = 0;
  Extent window_size_;
  vk::Extent2D extent_;
  bool vsync_ = !on_wayland();
  bool stale_ = false;
};

}  // namespace

std::unique_ptr<Presenter> make_vulkan_presenter(Platform& platform, Windows& windows,
                                                 vulkan::Renderer& renderer) {
  try {
    return std::make_unique<VulkanPresenter>(platform, windows, renderer.device());
  } catch (const vk::SystemError&) {
    throw Unavailable("the Vulkan driver refused a swapchain");
  }
}

}  // namespace app::ui
