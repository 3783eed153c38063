#pragma once

#include <glad/glad.h>

#include <bit>
#include <source_location>
#include <span>
#include <utility>

namespace app::gl {

/// Throws if any GL call has failed since the last check.
void check_errors(std::source_location place = std::source_location::current());

/// Move-only owner of a GL name. Its context must be current when it is created and destroyed.
class Object {
 public:
  /// `target` is GL_BUFFER, a texture target, GL_RENDERBUFFER, GL_FRAMEBUFFER, GL_VERTEX_ARRAY,
  /// GL_TIMESTAMP, GL_PROGRAM or a shader type.
  explicit Object(GLenum target);
  Object(Object&& other) noexcept : target_(other.target_), name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(target_, other.target_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object();

  [[nodiscard]] GLenum target() const { return target_; }
  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLenum target_;
  GLuint name_ = 0;
};

/// Gives a new buffer storage that stays mapped, and coherent. `access` has GL_MAP_READ_BIT,
/// GL_MAP_WRITE_BIT or both; what can be read is placed in host memory.
std::span<std::byte> allocate_mapped(const Object& buffer, std::size_t size, GLbitfield access);

/// While a pixel or index buffer is bound, OpenGL takes an offset into it in place of a pointer.
inline void* as_pointer(std::size_t offset) { return std::bit_cast<void*>(offset); }

/// Makes a 2D texture with one level filter linearly and clamp to the edge.
void sample_linearly(const Object& texture);

}  // namespace app::gl
