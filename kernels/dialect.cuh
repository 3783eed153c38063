// The kernel dialect in CUDA C++. shaders/dialect.glsl says the same in GLSL, in the same order:
// read the two side by side as a porting guide. docs/dialect.md is the manual.

#include "kernels/bounds.cuh"
#include "kernels/vectors.cuh"
// This needs the vectors.
#include "kernels/functions.cuh"

// Declarations. entry.cu places a kernel's body inside a struct, so that its functions see the
// bindings and arguments by name, as GLSL's see its globals.
#define KERNEL FUNCTION void run()
#define FUNCTION __device__ __forceinline__
#define CONSTANT static constexpr
#if TANDEM_CHECKED
#define SHARED(type, name, count)                          \
  struct name##_tag;                                       \
  const ::tandem::Checked<type*, ::tandem::shared> name {  \
    shared_array<type, (count), name##_tag>(), uint(count) \
  }
#else
#define SHARED(type, name, count) \
  struct name##_tag;              \
  type* const name = shared_array<type, (count), name##_tag>()
#endif
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

template <class T, int Count, class Tag>
FUNCTION T* shared_array() {
  __shared__ T elements[Count];
  return elements;
}

// The thread hierarchy. A large grid is launched in parts, each with its own first block.
#define thread_index() uvec3(threadIdx.x, threadIdx.y, threadIdx.z)
#define block_index() \
  uvec3(blockIdx.x + tandem_first_x, blockIdx.y + tandem_first_y, blockIdx.z + tandem_first_z)
#define grid_size() uvec3(tandem_grid_x, tandem_grid_y, tandem_grid_z)
#define global_index() (block_index() * uvec3(BLOCK_X, BLOCK_Y, BLOCK_Z) + thread_index())
#define local_index() (threadIdx.x + BLOCK_X * (threadIdx.y + BLOCK_Y * threadIdx.z))
#define sync_block() __syncthreads()

// Warps and atomics.
#include "kernels/atomics.cuh"
#include "kernels/warps.cuh"

// Images. GLSL converts pixel formats by itself; a surface moves raw bytes. Outside the image, a
// surface would trap by default, and end the CUDA context.
#include "kernels/pixels.cuh"

// A surface counts a row in bytes, and a user's x could overflow that and come back inside.
template <class Pixel>
FUNCTION int tandem_byte_offset(int x) {
  return (TANDEM_CHECKED ? int(min(uint(x), 1u << 24)) : x) * int(sizeof(typename Pixel::Bits));
}

template <class Pixel>
struct Image {
  cudaSurfaceObject_t surface;
};

template <class Pixel>
FUNCTION vec4 load_pixel(Image<Pixel> image, int x, int y) {
  using Bits = typename Pixel::Bits;
  return Pixel::decode(
      surf2Dread<Bits>(image.surface, tandem_byte_offset<Pixel>(x), y, cudaBoundaryModeZero));
}

template <class Pixel>
FUNCTION void store_pixel(Image<Pixel> image, int x, int y, vec4 value) {
  surf2Dwrite(Pixel::encode(value), image.surface, tandem_byte_offset<Pixel>(x), y,
              cudaBoundaryModeZero);
}

template <class Pixel>
struct Volume {
  cudaSurfaceObject_t surface;
};

template <class Pixel>
FUNCTION vec4 load_voxel(Volume<Pixel> volume, int x, int y, int z) {
  using Bits = typename Pixel::Bits;
  return Pixel::decode(
      surf3Dread<Bits>(volume.surface, tandem_byte_offset<Pixel>(x), y, z, cudaBoundaryModeZero));
}

template <class Pixel>
FUNCTION void store_voxel(Volume<Pixel> volume, int x, int y, int z, vec4 value) {
  surf3Dwrite(Pixel::encode(value), volume.surface, tandem_byte_offset<Pixel>(x), y, z,
              cudaBoundaryModeZero);
}

// Mathematics. --math chooses compiler flags here, so these need nothing more.
FUNCTION float sine(float angle) { return sinf(angle); }
FUNCTION float cosine(float angle) { return cosf(angle); }

#define tandem_positive_pow powf
#include "kernels/pow.kernel"
TANDEM_LIFT(float, tandem_pow)
#define pow(...) tandem_pow(__VA_ARGS__)

// The whole product: its low word, then its high word.
FUNCTION uvec2 multiply_wide(uint a, uint b) { return uvec2(a * b, __umulhi(a, b)); }

// Only a user's kernel has these, so that Tandem's own compile sooner.
#if TANDEM_CHECKED
#include "kernels/matrices.cuh"
#include "kernels/spelling.cuh"
#endif
