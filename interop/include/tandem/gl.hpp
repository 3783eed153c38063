#pragma once

// Shares the caller's own OpenGL objects with CUDA. The GL context must be current on the thread
// that makes any of these calls. No GL header is included, so any loader works.

#include <tandem/access.hpp>
#include <tandem/device.hpp>

#include <initializer_list>

namespace tandem::gl {

/// The CUDA device that drives the current GL context. Pass its ordinal to cudaSetDevice.
CudaDevice cuda_device();

/// What CUDA does with a resource.
enum class Usage {
  read_write,
  read_only,
  write_discard,  ///< Overwrites all of it and reads none of it.
};

/// Registers a GL buffer for as long as it lives. The caller keeps owning the GL name.
class Buffer : public SharedBuffer {
 public:
  explicit Buffer(unsigned name, Usage usage = Usage::read_write);
};

/// Registers a GL texture or renderbuffer for as long as it lives.
class Image : public SharedImage {
 public:
  /// `target` is GL_TEXTURE_2D, GL_RENDERBUFFER and so on.
  Image(unsigned name, unsigned target, Usage usage = Usage::read_write);
};

/// Maps all its resources in one call, and unmaps them in one when it ends. GL must leave them
/// alone in between. Each Access costs a GPU context switch each way: batch a frame into one.
class Access : public tandem::Access {
 public:
  Access(cudaStream_t stream, std::span<const ResourceRef> resources);
  Access(cudaStream_t stream, std::initializer_list<ResourceRef> resources)
      : Access(stream, std::span(resources.begin(), resources.size())) {}
  ~Access();

  /// Unmaps now and throws if that fails, which the destructor cannot.
  void end();

 private:
  cudaError_t unmap() noexcept;

  std::vector<cudaGraphicsResource_t> mapped_;
};

}  // namespace tandem::gl
