#pragma once

// What all imports into OpenGL share, whichever API allocated the memory.

#include <tandem/device.hpp>

#include <span>

#include "gl/functions.hpp"

namespace tandem::gl::detail {

/// Throws unless the current context has no pending error, has the extensions, and runs on the GPU
/// with this UUID. `exporter` names what is on that GPU, as in "Vulkan on NVIDIA H100".
void require_importer(const Functions& core, std::span<const char* const> extensions,
                      const Uuid& device, std::string_view exporter);

/// Owns a GL name. Without its context it is left for the context to free.
class Name {
 public:
  Name(const Context& context, void (*create)(GLsizei, GLuint*),
       void (*destroy)(GLsizei, const GLuint*))
      : context_(context), destroy_(destroy) {
    create(1, &value_);
  }
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name() {
    if (context_.is_current()) destroy_(1, &value_);
  }

  [[nodiscard]] GLuint get() const { return value_; }

 private:
  Context context_;
  void (*destroy_)(GLsizei, const GLuint*);
  GLuint value_ = 0;
};

}  // namespace tandem::gl::detail
