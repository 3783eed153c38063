#include "backends/gl/object.hpp"

#include <filesystem>
#include <format>

#include "faults/fault.hpp"

namespace app::gl {

void check_errors(std::source_location place) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_CONTEXT_LOST || glGetGraphicsResetStatus() != GL_NO_ERROR)
    give_up({Driver::gl, "OpenGL lost its context: a shader faulted, or the GPU was reset"});
  if (error == GL_OUT_OF_MEMORY) throw std::runtime_error("OpenGL is out of memory");
  throw std::runtime_error(std::format("OpenGL error {:#x} before {}:{}", error,
                                       std::filesystem::path(place.file_name()).filename().string(),
                                       place.line()));
}

Object::Object(GLenum target) : target_(target) {
  switch (target) {
    case GL_BUFFER: glCreateBuffers(1, &name_); break;
    case GL_TEXTURE_3D:
    case GL_TEXTURE_2D: glCreateTextures(target, 1, &name_); break;
    case GL_RENDERBUFFER: glCreateRenderbuffers(1, &name_); break;
    case GL_FRAMEBUFFER: glCreateFramebuffers(1, &name_); break;
    case GL_VERTEX_ARRAY: glCreateVertexArrays(1, &name_); break;
    case GL_TIMESTAMP: glCreateQueries(target, 1, &name_); break;
    case GL_PROGRAM: name_ = glCreateProgram(); break;
    default: name_ = glCreateShader(target);
  }
}

Object::~Object() {
  if (name_ == 0) return;
  switch (target_) {
    case GL_BUFFER: glDeleteBuffers(1, &name_); break;
    case GL_TEXTURE_3D:
    case GL_TEXTURE_2D: glDeleteTextures(1, &name_); break;
    case GL_RENDERBUFFER: glDeleteRenderbuffers(1, &name_); break;
    case GL_FRAMEBUFFER: glDeleteFramebuffers(1, &name_); break;
    case GL_VERTEX_ARRAY: glDeleteVertexArrays(1, &name_); break;
    case GL_TIMESTAMP: glDeleteQueries(1, &name_); break;
    case GL_PROGRAM: glDeleteProgram(name_); break;
    default: glDeleteShader(name_);
  }
}

}  // namespace app::gl
