#pragma once

#include "devices/gl/object.hpp"
#include "devices/vulkan/renderer.hpp"
// After glad, which must be the first GL header.
#include <tandem/gl_external.hpp>

namespace app::ui {

/// Brings Vulkan's pictures to OpenGL on the same GPU, through an image that both can use. The host
/// does not wait. The GL context must be current throughout.
class ImportedPicture {
 public:
  /// Throws a tandem::Error unless the two can share, which takes NVIDIA's driver.
  explicit ImportedPicture(vulkan::Device& device) : device_(device) {}
  ImportedPicture(const ImportedPicture&) = delete;
  ImportedPicture& operator=(const ImportedPicture&) = delete;
  ~ImportedPicture() { device_.queue().drain(); }

  /// Returns a texture that holds the renderer's latest picture, until the next call.
  GLuint fill(const vulkan::Renderer& renderer, ResourceId id);

 private:
  struct Shared {
    Shared(const tandem::vulkan::Context& context, Extent extent);

    Extent size;
    tandem::vulkan::Image image;
    gl::Object texture{GL_TEXTURE_2D};
    tandem::gl::Import import{image, texture.name()};
  };

  vulkan::Device& device_;
  tandem::vulkan::Context context_{device_.context_info()};
  std::optional<Shared> shared_;
  tandem::vulkan::Semaphore shown_{context_};
  tandem::vulkan::Semaphore copied_{context_};
  tandem::gl::ImportedSemaphore shown_in_gl_{shown_};
  tandem::gl::ImportedSemaphore copied_in_gl_{copied_};
};

}  // namespace app::ui
