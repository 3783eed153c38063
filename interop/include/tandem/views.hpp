#pragma once

// What an Access gives out for images. Pass these to kernels by value.

#include <cuda_runtime.h>

#include <cstddef>
#include <optional>
#include <type_traits>

namespace tandem {

/// A mip level, with all its slices, layers or faces. The exception is a cube registered from
/// OpenGL, which CUDA addresses only as six 2D images: there, and only there, name the face too.
struct Part {
  Part(unsigned mip_level = 0) : level(mip_level) {}
  Part(unsigned mip_level, unsigned cube_face) : level(mip_level), face(cube_face) {}

  unsigned level;
  std::optional<unsigned> face;  ///< From 0 to 5: +X, -X, +Y, -Y, +Z, -Z.

  bool operator==(const Part&) const = default;
};

/// A Part, as CUDA sees it.
struct Level {
  cudaChannelFormatDesc channels{};
  int width = 0;
  int height = 0;
  int depth = 1;  ///< Slices, layers or cube faces.

  [[nodiscard]] std::size_t texel_size() const {
    return static_cast<std::size_t>(channels.x + channels.y + channels.z + channels.w) / 8;
  }
};

/// A level whose texels are T. read() and write() serve 2D images; for the other shapes, give
/// `handle` to surf3Dwrite, surf2DLayeredwrite, surfCubemapwrite and their kin.
template <class T>
struct Surface {
  cudaSurfaceObject_t handle = 0;
  int width = 0;
  int height = 0;
  int depth = 1;

#ifdef __CUDACC__
  __device__ std::remove_const_t<T> read(int x, int y) const {
    return surf2Dread<std::remove_const_t<T>>(handle, x * static_cast<int>(sizeof(T)), y);
  }

  __device__ void write(int x, int y, T value) const {
    static_assert(!std::is_const_v<T>, "this surface is read-only");
    surf2Dwrite(value, handle, x * static_cast<int>(sizeof(T)), y);
  }
#endif
};

/// An image or one Part, fetched as T. sample() serves 2D images; for the other shapes, give
/// `handle` to tex3DLod, tex2DLayeredLod or texCubemapLod.
template <class T>
struct Texture {
  cudaTextureObject_t handle = 0;

#ifdef __CUDACC__
  /// `u` and `v` run from 0 to 1.
  __device__ T sample(float u, float v, float level = 0) const {
    return tex2DLod<T>(handle, u, v, level);
  }
#endif
};

struct Sampling {
  cudaTextureFilterMode filter = cudaFilterModePoint;  ///< Within a level and between levels.
  cudaTextureAddressMode address = cudaAddressModeClamp;

  bool operator==(const Sampling&) const = default;
};

namespace detail {

/// What the checks need to know about an element type.
struct Element {
  std::size_t size = 1;
  std::size_t alignment = 1;
  bool is_const = false;
  bool is_raw = false;
  cudaChannelFormatDesc channels{};  ///< Of kind None unless T is a CUDA scalar or vector.
};

template <class T>
Element element_of() {
  using Plain = std::remove_const_t<T>;
  static_assert(std::is_trivially_copyable_v<Plain>, "shared memory holds only plain data");
  return {sizeof(T), alignof(T), std::is_const_v<T>, std::is_same_v<Plain, std::byte>,
          cudaCreateChannelDesc<Plain>()};
}

}  // namespace detail
}  // namespace tandem
