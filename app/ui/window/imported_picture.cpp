#include "ui/window/imported_picture.hpp"

namespace app::ui {

ImportedPicture::Shared::Shared(const tandem::vulkan::Context& context, Extent extent)
    : size(extent),
      image(context, {.format = VK_FORMAT_R8G8B8A8_UNORM,
                      .extent = {extent.width, extent.height, 1},
                      .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                      .for_opengl = true}) {
  gl::sample_linearly(texture);
}

GLuint ImportedPicture::fill(const vulkan::Renderer& renderer, ResourceId id) {
  constexpr auto general = vk::ImageLayout::eGeneral;
  constexpr auto colour = vk::ImageAspectFlagBits::eColor;
  vulkan::Queue& queue = device_.queue();
  const Extent size = renderer.plan().resources[id].extent();
  if (!shared_ || shared_->size != size) {
    glFinish();
    queue.drain();
    shared_.emplace(context_, size);
  }
  const tandem::vulkan::Image& image = shared_->image;

  shown_in_gl_.signal({shared_->import});
  queue.record_barrier();
  // All of it is replaced, so Vulkan takes it back without a transfer.
  queue.record_transition(image.handle(), colour, vk::ImageLayout::eUndefined, general);
  queue.commands().copyImage(renderer.storage(id).image(), general, image.handle(), general,
                             vk::ImageCopy{.srcSubresource = {colour, 0, 0, 1},
                                           .dstSubresource = {colour, 0, 0, 1},
                                           .extent = {size.width, size.height, 1}});
  context_.record_release(*queue.commands(), queue.family(), {image});
  queue.record_barrier();  // The next frame overwrites the picture.
  queue.submit({shown_.to_wait()}, {copied_.to_signal()});
  copied_in_gl_.wait({shared_->import});
  return shared_->texture.name();
}

}  // namespace app::ui
