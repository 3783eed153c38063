#include "devices/gl/object.hpp"

#include <filesystem>
#include <format>

#include "devices/device_loss.hpp"

namespace app::gl {

void check_errors(std::source_location place) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_CONTEXT_LOST || glGetGraphicsResetStatus() != GL_NO_ERROR)
    throw record_device_loss(
        {Driver::gl, "OpenGL lost its context: a shader faulted, or the GPU was reset"});
  if (error == GL_INVALID_FRAMEBUFFER_OPERATION)
    throw std::runtime_error(
        "OpenGL could not make an image to draw to: the GPU's memory may be full");
  if (error == GL_OUT_OF_MEMORY) throw std::runtime_error("OpenGL is out of memory");
  throw std::runtime_error(std::format("OpenGL error {:#x} before {}:{}", error,
                                       std::filesystem::path(place.file_name()).filename().string(),
                                       place.line()));
}

Object::Object(GLenum target) : target_(target) {
  switch (target) {
    case GL_BUFFER: glCreateBuffers(1, &name_); break;
    case GL_RENDERBUFFER: glCreateRenderbuffers(1, &name_); break;
    case GL_FRAMEBUFFER: glCreateFramebuffers(1, &name_); break;
    case GL_VERTEX_ARRAY: glCreateVertexArrays(1, &name_); break;
    case GL_TIMESTAMP: glCreateQueries(target, 1, &name_); break;
    case GL_PROGRAM: name_ = glCreateProgram(); break;
    case GL_VERTEX_SHADER:
    case GL_FRAGMENT_SHADER:
    case GL_COMPUTE_SHADER: name_ = glCreateShader(target); break;
    default: glCreateTextures(target, 1, &name_);
  }
}

Object::~Object() {
  if (name_ == 0) return;
  switch (target_) {
    case GL_BUFFER: glDeleteBuffers(1, &name_); break;
    case GL_RENDERBUFFER: glDeleteRenderbuffers(1, &name_); break;
    case GL_FRAMEBUFFER: glDeleteFramebuffers(1, &name_); break;
    case GL_VERTEX_ARRAY: glDeleteVertexArrays(1, &name_); break;
    case GL_TIMESTAMP: glDeleteQueries(1, &name_); break;
    case GL_PROGRAM: glDeleteProgram(name_); break;
    case GL_VERTEX_SHADER:
    case GL_FRAGMENT_SHADER:
    case GL_COMPUTE_SHADER: glDeleteShader(name_); break;
    default: glDeleteTextures(1, &name_);
  }
}

std::span<std::byte> allocate_mapped(const Object& buffer, std::size_t size, GLbitfield access) {
  access |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const GLbitfield place = (access & GL_MAP_READ_BIT) != 0 ? GL_CLIENT_STORAGE_BIT : 0;
  glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(size), nullptr, access | place);
  void* const mapped =
      glMapNamedBufferRange(buffer.name(), 0, static_cast<GLsizeiptr>(size), access);
  check_errors();
  if (mapped == nullptr) throw std::runtime_error("OpenGL could not map a buffer");
  return {static_cast<std::byte*>(mapped), size};
}

void sample_linearly(const Object& texture) {
  glTextureParameteri(texture.name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(texture.name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture.name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace app::gl
