#pragma once

#include "devices/gl/object.hpp"
#include "plan/plan.hpp"

namespace app::gl {

/// One copy of a resource. An image starts as zeros, and so does an imported buffer.
struct Storage {
  /// Gives imported memory to the buffer or texture with this name.
  using Importer = std::function<void(GLuint name)>;

  /// Without an importer, OpenGL allocates the memory. `in_shaders` says that GLSL kernels use it.
  Storage(const Resource& resource, const Accessors& accessors, bool in_shaders,
          const Importer& import);

  /// A buffer, a texture, or a renderbuffer if no shader reads or writes the image.
  Object object;
  /// Has a 2D image as its color attachment.
  Object framebuffer{GL_FRAMEBUFFER};
  Object depth{GL_RENDERBUFFER};

  void clear_color() const;
};

inline std::pair<GLsizei, GLsizei> size_of(const Resource& image) {
  return {static_cast<GLsizei>(image.extent().width), static_cast<GLsizei>(image.extent().height)};
}

}  // namespace app::gl
