#pragma once

#include <tandem/gl.hpp>
#include <tandem/viewer.hpp>

#include "gl/functions.hpp"

namespace tandem::viewer {

struct PixelType {
  GLenum internal_format;
  GLenum layout;
  GLenum scalar;
  int channels;
  std::size_t size;

  bool operator==(const PixelType&) const = default;
};

/// A texture that holds one picture. Its GL context must be current throughout.
class Canvas {
 public:
  Canvas(const PixelType& type, int width, int height);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  [[nodiscard]] bool fits(const PixelType& type, const Picture& picture) const;
  /// Returns whether the pixels passed through host memory.
  bool fill(const void* pixels, std::size_t pitch, cudaStream_t stream);
  [[nodiscard]] Probe read(int x, int y) const;

  [[nodiscard]] GLuint texture() const { return texture_; }
  [[nodiscard]] const PixelType& type() const { return type_; }

 private:
  struct Functions : gl::detail::Functions {
    // NOLINTBEGIN(readability-identifier-naming)
    TANDEM_GL_FUNCTION(PFNGLCREATETEXTURESPROC, glCreateTextures);
    TANDEM_GL_FUNCTION(decltype(&::glDeleteTextures), glDeleteTextures);
    TANDEM_GL_FUNCTION(PFNGLTEXTURESTORAGE2DPROC, glTextureStorage2D);
    TANDEM_GL_FUNCTION(PFNGLTEXTURESUBIMAGE2DPROC, glTextureSubImage2D);
    TANDEM_GL_FUNCTION(PFNGLGETTEXTURESUBIMAGEPROC, glGetTextureSubImage);
    // NOLINTEND(readability-identifier-naming)
  };

  /// The texture's registration, if the window is on CUDA device `ordinal`.
  const gl::Image* shared_with(int ordinal);

  Functions gl_{gl::detail::Context::current().functions()};
  PixelType type_;
  int width_;
  int height_;
  GLuint texture_ = 0;
  bool tried_sharing_ = false;
  int shared_ordinal_ = -1;
  std::optional<gl::Image> shared_;
  std::vector<std::byte> staging_;
};

}  // namespace tandem::viewer
