// The kernel dialect in CUDA C++. shaders/dialect.glsl says the same in GLSL, in the same order:
// read the two side by side as a porting guide.

#include "kernels/vectors.cuh"

// Declarations. entry.cu places a kernel's body inside a struct, so that its functions see the
// bindings and arguments by name, as GLSL's see its globals.
#define KERNEL FUNCTION void run()
#define FUNCTION __device__ __forceinline__
#define CONSTANT static constexpr
#define SHARED(type, name, count) \
  struct name##_tag;              \
  type* const name = shared_array<type, (count), name##_tag>()
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

template <class T, int Count, class Tag>
FUNCTION T* shared_array() {
  __shared__ T elements[Count];
  return elements;
}

// The thread hierarchy. A grid past the device's limit is launched in parts, hence first_block.
#define thread_index() uvec3(threadIdx.x, threadIdx.y, threadIdx.z)
#define block_index() \
  uvec3(blockIdx.x + first_block_x, blockIdx.y + first_block_y, blockIdx.z + first_block_z)
#define grid_size() uvec3(grid_x, grid_y, grid_z)
#define global_index() (block_index() * uvec3(BLOCK_X, BLOCK_Y, BLOCK_Z) + thread_index())
#define local_index() (threadIdx.x + BLOCK_X * (threadIdx.y + BLOCK_Y * threadIdx.z))
#define sync_block() __syncthreads()

// Warps. Only a kernel whose BLOCK_X is a multiple of WARP_SIZE may use these, and every thread of
// the block must reach each call.
#define warp_index() (local_index() / WARP_SIZE)
#define lane_index() (local_index() % WARP_SIZE)
#define sync_warp() __syncwarp()

FUNCTION float shuffle(float value, uint lane) { return __shfl_sync(~0u, value, lane); }

template <int N>
FUNCTION Vector<float, N> shuffle(Vector<float, N> value, uint lane) {
  UNROLL for (int i = 0; i < N; ++i) value[i] = shuffle(value[i], lane);
  return value;
}

// Atomics, on int and uint in buffers and shared arrays. Each returns the old value.
#define atomic_add(place, value) atomicAdd(&(place), value)
#define atomic_min(place, value) atomicMin(&(place), value)
#define atomic_max(place, value) atomicMax(&(place), value)

// Buffers.
template <class T>
using Buffer_write = T*;
template <class T>
using Buffer_read_write = T*;

// Loads through the read-only path, which the compiler may move past stores.
template <class T>
struct Buffer_read {
  const T* elements;

  template <class Index>
  FUNCTION T operator[](Index index) const {
    if constexpr (sizeof(T) == 16)
      return load_as<uint4>(elements + index);
    else if constexpr (sizeof(T) == 8)
      return load_as<uint2>(elements + index);
    else
      return load_as<uint>(elements + index);
  }

  template <class Bits>
  static FUNCTION T load_as(const T* element) {
    const Bits bits = __ldg(reinterpret_cast<const Bits*>(element));
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
};

// Images. GLSL converts pixel formats by itself; a surface moves raw bytes. Outside the image, a
// surface would trap by default, and end the CUDA context.
#include "kernels/pixels.cuh"

template <class Pixel>
struct Image {
  cudaSurfaceObject_t surface;
};

template <class Pixel>
FUNCTION vec4 load_pixel(Image<Pixel> image, int x, int y) {
  using Bits = typename Pixel::Bits;
  return Pixel::decode(
      surf2Dread<Bits>(image.surface, x * int(sizeof(Bits)), y, cudaBoundaryModeZero));
}

template <class Pixel>
FUNCTION void store_pixel(Image<Pixel> image, int x, int y, vec4 value) {
  surf2Dwrite(Pixel::encode(value), image.surface, x * int(sizeof(typename Pixel::Bits)), y,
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
      surf3Dread<Bits>(volume.surface, x * int(sizeof(Bits)), y, z, cudaBoundaryModeZero));
}

template <class Pixel>
FUNCTION void store_voxel(Volume<Pixel> volume, int x, int y, int z, vec4 value) {
  surf3Dwrite(Pixel::encode(value), volume.surface, x * int(sizeof(typename Pixel::Bits)), y, z,
              cudaBoundaryModeZero);
}

// Mathematics. --math chooses compiler flags here, so these need nothing more.
FUNCTION float sine(float angle) { return sinf(angle); }
FUNCTION float cosine(float angle) { return cosf(angle); }

// The whole product: its low word, then its high word.
FUNCTION uvec2 multiply_wide(uint a, uint b) { return uvec2(a * b, __umulhi(a, b)); }
