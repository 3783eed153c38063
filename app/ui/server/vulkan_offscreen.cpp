#include "devices/vulkan/renderer.hpp"
#include "ui/server/read_back.hpp"
#include "ui/window/vulkan_presenter.hpp"

namespace app::ui {
namespace {

class VulkanOffscreen final : public VulkanTarget {
 public:
  VulkanOffscreen(vulkan::Device& device, ReadBack& read_back)
      : device_(device), read_back_(read_back) {
    const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
    frames_done_ = device.handle().createSemaphore({.pNext = &type});
  }
  ~VulkanOffscreen() override { read_back_.cancel(); }

  [[nodiscard]] vk::Format format() const override { return vk::Format::eR8G8B8A8Unorm; }

  bool present(bool /*vsync*/, const Draw& draw) override {
    if (!image_ || size_ != read_back_.size) resize();
    submission_ = draw({.handle = image_->image(),
                        .view = image_->view(),
                        .extent = {size_.width, size_.height},
                        .final_layout = vk::ImageLayout::eTransferSrcOptimal,
                        .record_more = [this] { record_copy(); },
                        .signal = {frames_done_, ++frames_}});
    if (read_back_.wanted)
      read_back_.expect(
          {false, [this] { return is_copied(); }, [this] { return wait_for_copy(); }});
    return true;
  }

 private:
  [[nodiscard]] bool is_copied() const try {
    return frames_done_.getCounterValue() >= frames_;
  } catch (const vk::DeviceLostError&) {
    return true;  // The wait meets the loss too, and records it.
  }

  std::span<const std::byte> wait_for_copy() {
    device_.queue().wait_for(submission_);
    return pixels_.bytes;
  }

  void resize() {
    device_.queue().wait_for(submission_);
    const Extent size = read_back_.size;
    const Resource window{"window", Kind::image, rgba8, {size.height, size.width}};
    image_.reset();
    pixels_ = device_.allocator().host_buffer(window.bytes());
    image_ = std::make_unique<vulkan::Storage>(device_, window, Accessors{.drawn_to = true},
                                               vulkan::Storage::Borrowed{});
    size_ = size;
  }

  void record_copy() {
    if (!read_back_.wanted) return;
    device_.queue().commands().copyImageToBuffer(
        image_->image(), vk::ImageLayout::eTransferSrcOptimal, pixels_.handle,
        vk::BufferImageCopy{.imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, 1},
                            .imageExtent = {size_.width, size_.height, 1}});
    device_.queue().record_host_barrier();
  }

  vulkan::Device& device_;
  ReadBack& read_back_;
  Extent size_;
  std::unique_ptr<vulkan::Storage> image_;
  vulkan::OwnBuffer pixels_;
  std::uint64_t submission_ = 0;
  vk::raii::Semaphore frames_done_{nullptr};
  std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_offscreen_presenter(Platform& platform, vulkan::Renderer& renderer,
                                                    ReadBack& read_back) {
  return make_vulkan_presenter(platform, renderer.device(),
                               std::make_unique<VulkanOffscreen>(renderer.device(), read_back));
}

}  // namespace app::ui
