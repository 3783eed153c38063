#pragma once

#include <tandem/access.hpp>
#include <tandem/handle.hpp>

namespace tandem::detail {

/// The CUDA side of a shared resource. An Access co-owns it, so it outlives its last use.
class ResourceState {
 public:
  virtual ~ResourceState() = default;

  /// Valid only while accessed. GL may move both between one Access and the next.
  virtual std::span<std::byte> memory() = 0;
  virtual cudaArray_t array() = 0;

  /// A surface on array(), made again only if the array has moved.
  cudaSurfaceObject_t surface();

  bool accessed = false;

 protected:
  /// Subclasses call this before they release the array.
  void drop_views() noexcept { surface_.reset(); }

 private:
  cudaArray_t viewed_ = nullptr;
  UniqueSurface surface_;
};

}  // namespace tandem::detail
