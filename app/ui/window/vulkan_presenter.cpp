#include "ui/window/vulkan_presenter.hpp"

#include <imgui_impl_vulkan.h>

#include <format>

#include "devices/vulkan/renderer.hpp"

namespace app::ui {
namespace {

constexpr auto color = vk::ImageAspectFlagBits::eColor;
constexpr std::uint32_t frames_ahead = VulkanTarget::frames_ahead;

class VulkanPresenter final : public Presenter {
 public:
  VulkanPresenter(Platform& platform, vulkan::Device& device, std::unique_ptr<VulkanTarget> target)
      : Presenter(platform, Api::vulkan),
        device_(device),
        target_(std::move(target)),
        format_(target_->format()),
        sampler_(vulkan::linear_sampler(device.handle())) {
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
            vk::PipelineRenderingCreateInfo{}.setColorAttachmentFormats(format_),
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
    return target_->present(vsync,
                            [this](const VulkanTarget::Image& image) { return draw(image); });
  }

  struct InFlight {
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

  std::uint64_t draw(const VulkanTarget::Image& image) {
    using enum vk::ImageLayout;
    vulkan::Queue& queue = device_.queue();
    const vk::raii::CommandBuffer& commands = queue.commands();
    queue.record_barrier();
    queue.record_transition(image.handle, color, eUndefined, eColorAttachmentOptimal);
    const vk::RenderingAttachmentInfo attachment{.imageView = image.view,
                                                 .imageLayout = eColorAttachmentOptimal,
                                                 .loadOp = vk::AttachmentLoadOp::eClear};
    commands.beginRendering(
        vk::RenderingInfo{.renderArea = {.extent = image.extent}, .layerCount = 1}
            .setColorAttachments(attachment));
    // During a resize the swapchain can differ from the size that ImGui laid out for.
    ImDrawData& data = *ImGui::GetDrawData();
    data.DisplaySize = {static_cast<float>(image.extent.width) / data.FramebufferScale.x,
                        static_cast<float>(image.extent.height) / data.FramebufferScale.y};
    ImGui_ImplVulkan_RenderDrawData(&data, *commands);
    commands.endRendering();
    queue.record_transition(image.handle, color, eColorAttachmentOptimal, image.final_layout);
    if (image.record_more) image.record_more();
    queue.record_barrier();  // The next frame overwrites the picture.
    const std::uint64_t submission = queue.submit(image.wait, image.signal);
    in_flight_[frame_].submission = submission;
    frame_ = (frame_ + 1) % frames_ahead;
    return submission;
  }

  vulkan::Device& device_;
  std::unique_ptr<VulkanTarget> target_;
  vk::Format format_;
  vk::raii::Sampler sampler_;
  Resource upload_{"upload", Kind::image, rgba8};
  std::optional<vulkan::Storage> uploaded_;
  std::array<InFlight, frames_ahead> in_flight_;
  std::uint32_t frame_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_vulkan_presenter(Platform& platform, vulkan::Device& device,
                                                 std::unique_ptr<VulkanTarget> target) {
  return std::make_unique<VulkanPresenter>(platform, device, std::move(target));
}

}  // namespace app::ui
