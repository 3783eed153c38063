#pragma once

// Shares the caller's own OpenGL objects with CUDA. No GL header is included, so any loader works.
// The context that registered an object must be current wherever it is used, or that use throws.
// An object destroyed without it calls neither driver, and CUDA keeps its registration until exit.

#include <tandem/access.hpp>
#include <tandem/device.hpp>

#include <initializer_list>

namespace tandem::gl {

/// The CUDA device that drives the current GL context. Pass its ordinal to cudaSetDevice.
CudaDevice cuda_device();

using tandem::Usage;

/// Registers a GL buffer for as long as it lives. The caller keeps owning the GL name. To
/// resize the buffer, destroy this first and register it again afterwards.
class Buffer : public SharedBuffer {
 public:
  explicit Buffer(unsigned name, Usage usage = Usage::read_write);
};

/// Whether kernels may give a texture's handle to tex2Dgather, which serves only 2D images.
enum class Gather { no, yes };

/// The same for a texture, with all its levels, or a renderbuffer. See tandem/format.hpp.
class Image : public SharedImage {
 public:
  /// `target` is GL_RENDERBUFFER or GL_TEXTURE_ 2D, RECTANGLE, 3D, 2D_ARRAY or CUBE_MAP.
  Image(unsigned name, unsigned target, Usage usage = Usage::read_write,
        Gather gather = Gather::no);
};

/// Maps all its resources in one call, and unmaps them in one when it ends. GL must leave them
/// alone in between. Each Access costs a GPU context switch each way: batch a frame into one.
class Access : public tandem::Access {
 public:
  Access(cudaStream_t stream, std::span<const ResourceRef> resources);
  Access(cudaStream_t stream, std::initializer_list<ResourceRef> resources)
      : Access(stream, std::span(resources.begin(), resources.size())) {}
  ~Access();  // NOLINT(bugprone-derived-method-shadowing-base-method)

  /// Unmaps now and throws if that fails, which the destructor cannot.
  void end();

 private:
  [[nodiscard]] cudaError_t unmap() noexcept;
};

}  // namespace tandem::gl
