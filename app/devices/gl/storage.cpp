#include "devices/gl/storage.hpp"

#include "devices/formats.hpp"

namespace app::gl {
namespace {

GLenum target_for(const Resource& resource, const Accessors& accessors, bool needs_texture) {
  if (resource.kind == Kind::buffer) return GL_BUFFER;
  if (resource.is_volume()) return GL_TEXTURE_3D;
  const bool uploaded = resource.persists() || resource.initial || accessors.kernel_writes;
  return needs_texture || accessors.drawn_from || uploaded ? GL_TEXTURE_2D : GL_RENDERBUFFER;
}

}  // namespace

Storage::Storage(const Resource& resource, const Accessors& accessors, bool in_shaders,
                 const Importer& import)
    : object(target_for(resource, accessors, in_shaders || import)) {
  const GLuint name = object.name();
  if (import) import(name);
  if (resource.kind == Kind::buffer) {
    if (import) glClearNamedBufferData(name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    if (!import)
      glNamedBufferStorage(name, static_cast<GLsizeiptr>(resource.allocated_bytes()), nullptr, 0);
    check_errors();
    return;
  }

  const ApiFormat& format = api_format(resource.format);
  const auto [width, height] = size_of(resource);
  if (resource.is_volume()) {
    if (!import)
      glTextureStorage3D(name, 1, format.gl_internal, width, height,
                         static_cast<GLsizei>(resource.depth()));
    check_errors();
    glClearTexImage(name, 0, format.gl_channels, format.gl_type, nullptr);
    return;
  }
  if (object.target() == GL_RENDERBUFFER) {
    glNamedRenderbufferStorage(name, format.gl_internal, width, height);
    glNamedFramebufferRenderbuffer(framebuffer.name(), GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  } else {
    if (!import) glTextureStorage2D(name, 1, format.gl_internal, width, height);
    sample_linearly(object);
    glNamedFramebufferTexture(framebuffer.name(), GL_COLOR_ATTACHMENT0, name, 0);
  }
  if (accessors.depth_tested) {
    glNamedRenderbufferStorage(depth.name(), GL_DEPTH_COMPONENT32F, width, height);
    glNamedFramebufferRenderbuffer(framebuffer.name(), GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                   depth.name());
  }
  check_errors();
  clear_color();
}

void Storage::clear_color() const {
  std::array<GLfloat, 4> black{};
  glClearNamedFramebufferfv(framebuffer.name(), GL_COLOR, 0, black.data());
}

}  // namespace app::gl
