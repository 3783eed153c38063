#include "canvas.hpp"

#include <cmath>
#include <cstring>

#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

using gl::detail::check_gl;

/// Without a CUDA driver every pointer is the host's.
cudaPointerAttributes locate(const void* pointer) {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, pointer);
  if (status != cudaErrorInsufficientDriver && status != cudaErrorNoDevice) check(status);
  discard(status);
  return status == cudaSuccess ? attributes : cudaPointerAttributes{};
}

}  // namespace

Canvas::Canvas(const PixelType& type, int width, int height)
    : type_(type), width_(width), height_(height) {
  const GLint longest = gl_.integer(GL_MAX_TEXTURE_SIZE);
  if (width > longest || height > longest) {
    detail::fail(ErrorCode::invalid_argument,
                 "a {}x{} picture is too large: show a part of at most {} a side, using its pitch",
                 width, height, longest);
  }
  gl_.glCreateTextures(GL_TEXTURE_2D, 1, &texture_);
  gl_.glTextureStorage2D(texture_, 1, type.internal_format, width, height);
  const GLenum error = gl_.glGetError();
  if (error != GL_NO_ERROR) gl_.glDeleteTextures(1, &texture_);
  check_gl(error, "allocate the picture");
}

Canvas::~Canvas() {
  shared_.reset();
  gl_.glDeleteTextures(1, &texture_);
}

bool Canvas::fits(const PixelType& type, const Picture& picture) const {
  return type == type_ && picture.width == width_ && picture.height == height_;
}

const gl::Image* Canvas::shared_with(int ordinal) {
  if (!std::exchange(tried_sharing_, true)) {
    try {
      shared_ordinal_ = gl::cuda_device().ordinal;
      shared_.emplace(texture_, GL_TEXTURE_2D, Usage::write_discard);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::device_mismatch && error.code() != ErrorCode::cuda_call) throw;
    }
  }
  return shared_ && ordinal == shared_ordinal_ ? &*shared_ : nullptr;
}

bool Canvas::fill(const void* pixels, std::size_t pitch, cudaStream_t stream) {
  constexpr std::string_view remedy = "check the picture's width, height and pitch";
  const std::size_t row = static_cast<std::size_t>(width_) * type_.size;
  const auto rows = static_cast<std::size_t>(height_);
  const cudaPointerAttributes place = locate(pixels);
  const bool on_device = place.type == cudaMemoryTypeDevice || place.type == cudaMemoryTypeManaged;
  if (const gl::Image* shared = on_device ? shared_with(place.device) : nullptr) {
    gl::Access access(stream, {*shared});
    detail::check_cuda(cudaMemcpy2DToArrayAsync(access.array(*shared), 0, 0, pixels, pitch, row,
                                                rows, cudaMemcpyDefault, stream),
                       "copy the picture", remedy);
    access.end();
    return false;
  }

  staging_.resize(row * rows);
  if (place.type == cudaMemoryTypeUnregistered) {
    for (std::size_t y = 0; y < rows; ++y)
      std::memcpy(&staging_[y * row], static_cast<const std::byte*>(pixels) + y * pitch, row);
  } else {
    detail::check_cuda(cudaMemcpy2DAsync(staging_.data(), row, pixels, pitch, row, rows,
                                         cudaMemcpyDefault, stream),
                       "download the picture", remedy);
    check(cudaStreamSynchronize(stream));
  }
  gl_.glTextureSubImage2D(texture_, 0, 0, 0, width_, height_, type_.layout, type_.scalar,
                          staging_.data());
  check_gl(gl_.glGetError(), "upload the picture");
  return true;
}

Probe Canvas::read(int x, int y) const {
  Probe probe{x, y, type_.channels};
  gl_.glGetTextureSubImage(texture_, 0, x, y, 0, 1, 1, 1, type_.layout, GL_FLOAT,
                           sizeof(probe.value), probe.value.data());
  check_gl(gl_.glGetError(), "read a pixel");
  if (type_.scalar == GL_UNSIGNED_BYTE) {
    for (float& channel : probe.value) channel = std::round(channel * 255);
  }
  return probe;
}

}  // namespace tandem::viewer
