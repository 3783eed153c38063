#pragma once

#include <tandem/access.hpp>
#include <tandem/handle.hpp>

#include <vector>

#include "core/fail.hpp"

namespace tandem::detail {

struct TextureKind {
  Sampling sampling;
  cudaTextureReadMode mode = cudaReadModeElementType;
  std::optional<Part> only;

  bool operator==(const TextureKind&) const = default;
};

/// The CUDA side of a shared resource. An Access co-owns it, so it outlives its last use.
class ResourceState {
 public:
  ResourceState(const ResourceState&) = delete;
  ResourceState& operator=(const ResourceState&) = delete;
  virtual ~ResourceState() = default;

  /// Valid only while accessed. GL may move all three between one Access and the next.
  virtual std::span<std::byte> memory() = 0;
  virtual cudaArray_t array(const Part& part) = 0;
  virtual cudaMipmappedArray_t mipmaps() = 0;

  /// Views are made on first use, and again only if the image has moved.
  cudaSurfaceObject_t surface(const Part& part, cudaStream_t stream);
  cudaTextureObject_t texture(const TextureKind& kind, cudaStream_t stream);

  int cuda_ordinal = 0;
  Usage usage = Usage::read_write;
  unsigned levels = 1;
  /// Whether a Part must name a face.
  bool separate_faces = false;
  bool srgb = false;

  const Access* holder = nullptr;
  std::shared_ptr<ResourceState> next_held;

 protected:
  ResourceState() = default;

  /// Subclasses call this when CUDA is idle, before they release the array.
  void drop_views() noexcept;

 private:
  struct SurfaceView {
    cudaArray_t array = nullptr;
    UniqueSurface object;
  };

  struct TextureView {
    TextureKind kind;
    const void* image = nullptr;
    UniqueTexture object;
  };

  std::vector<SurfaceView> surfaces_;
  std::vector<TextureView> textures_;
};

/// The state as that of one API.
template <class State>
State& state_as(ResourceState& state) {
  auto* own = dynamic_cast<State*>(&state);
  if (own == nullptr) {
    fail(ErrorCode::invalid_argument,
         "the resource belongs to the other API: give gl resources to a gl::Access, and vulkan "
         "resources to a vulkan::Access");
  }
  return *own;
}

}  // namespace tandem::detail
