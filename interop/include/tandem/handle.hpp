#pragma once

#include <tandem/error.hpp>

#include <utility>

namespace tandem {

/// Move-only owner of a CUDA handle that `Destroy` releases.
template <class T, auto Destroy>
class CudaHandle {
 public:
  CudaHandle() = default;
  CudaHandle(CudaHandle&& other) noexcept : value_(std::exchange(other.value_, T{})) {}
  CudaHandle& operator=(CudaHandle&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~CudaHandle() { reset(); }

  [[nodiscard]] T get() const noexcept { return value_; }

  /// Releases the current handle and returns where a create call should write the new one.
  [[nodiscard]] T* put() noexcept {
    reset();
    return &value_;
  }

  /// Gives up the handle without destroying it.
  T release() noexcept { return std::exchange(value_, T{}); }

  void reset() noexcept {
    if (value_ != T{}) discard(Destroy(release()));
  }

 private:
  T value_{};
};

using UniqueStream = CudaHandle<cudaStream_t, cudaStreamDestroy>;
using UniqueEvent = CudaHandle<cudaEvent_t, cudaEventDestroy>;
using UniqueMemory = CudaHandle<void*, cudaFree>;
using UniqueArray = CudaHandle<cudaArray_t, cudaFreeArray>;
using UniqueSurface = CudaHandle<cudaSurfaceObject_t, cudaDestroySurfaceObject>;
using UniqueTexture = CudaHandle<cudaTextureObject_t, cudaDestroyTextureObject>;

}  // namespace tandem
