#pragma once

// Lets OpenGL and CUDA share what Vulkan allocated, with nothing mapped per frame. Vulkan only
// allocates: it needs no queue and no commands. A frame is
//
//   drawn_in_gl.signal({imported});
//   { vulkan::Access access(stream, {buffer}, {.wait = drawn, .signal = computed}); ... }
//   computed_in_gl.wait({imported});
//
// The GL context rules of tandem/gl.hpp apply. Every call reads glGetError, so it also throws if
// an earlier error is pending.

#include <tandem/vulkan.hpp>

namespace tandem::gl {

/// Throws, with the reason, unless the current GL context can import from `context`: it needs the
/// memory object and semaphore extensions, and Vulkan's device and driver UUIDs.
void require_import_support(const vulkan::Context& context);

/// Makes a Vulkan resource's memory the storage of the caller's GL object, which must come from
/// glCreateBuffers or glCreateTextures and have no storage yet. The caller still deletes it.
class Import {
 public:
  /// GL cannot map the buffer or call glBufferSubData on it: copy through another buffer.
  Import(const vulkan::Buffer& buffer, unsigned name);
  /// The image needs ImageInfo::for_opengl, and the texture the target of its shape: GL_TEXTURE_2D,
  /// 3D, 2D_ARRAY or CUBE_MAP. Renderbuffers cannot be imported.
  Import(const vulkan::Image& image, unsigned name);
  Import(Import&&) noexcept;
  Import& operator=(Import&&) noexcept;
  ~Import();

 private:
  friend class ImportedSemaphore;
  struct State;
  std::unique_ptr<State> state_;
};

using ImportRef = std::reference_wrapper<const Import>;

/// OpenGL's end of a binary semaphore. List every import that changes hands. Textures change hands
/// in the general layout.
class ImportedSemaphore {
 public:
  explicit ImportedSemaphore(const vulkan::Semaphore& semaphore);
  ImportedSemaphore(ImportedSemaphore&&) noexcept;
  ImportedSemaphore& operator=(ImportedSemaphore&&) noexcept;
  /// Waits for GL to finish with it.
  ~ImportedSemaphore();

  /// Signals once earlier GL commands have finished, and flushes them.
  void signal(std::span<const ImportRef> imports) const { pass(imports, true); }
  void signal(std::initializer_list<ImportRef> imports) const {
    signal(std::span(imports.begin(), imports.size()));
  }

  /// Makes later GL commands wait. The host does not block.
  void wait(std::span<const ImportRef> imports) const { pass(imports, false); }
  void wait(std::initializer_list<ImportRef> imports) const {
    wait(std::span(imports.begin(), imports.size()));
  }

 private:
  void pass(std::span<const ImportRef> imports, bool signalling) const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem::gl
