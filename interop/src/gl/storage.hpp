#pragma once

#include <cstdint>
#include <string>

#include "gl/context.hpp"

namespace tandem::gl::detail {

/// A GL name. `target` is GL_BUFFER, GL_RENDERBUFFER or a texture target.
struct Object {
  unsigned name = 0;
  unsigned target = 0;

  /// Such as "texture 3".
  [[nodiscard]] std::string label() const;
};

/// What GL says lies behind a name. If this changes, the object has been reallocated.
struct Storage {
  unsigned target = 0;     ///< 0 if there is no such object.
  std::int64_t width = 0;  ///< Of a buffer, in bytes. 0 if it has no storage.
  int height = 1;
  int depth = 1;
  int levels = 1;
  int format = 0;
  int samples = 0;
  /// Whether it is a cube whose storage came from glTexImage2D.
  bool mutable_cube = false;

  bool operator==(const Storage&) const = default;
};

/// Binds nothing and raises no GL error.
Storage inspect(const Functions& gl, const Object& object);

/// Throws the reason, and what to do instead, if CUDA cannot register the object.
void require_registrable(const Functions& gl, const Object& object, const Storage& storage);

/// Throws ErrorCode::unsupported_format if CUDA may not see what OpenGL wrote to this level.
void require_reliable_level(const Object& object, const Storage& storage, unsigned level);

/// Throws ErrorCode::storage_changed unless the object is still as it was.
void require_unchanged(const Functions& gl, const Object& object, const Storage& registered);

}  // namespace tandem::gl::detail
