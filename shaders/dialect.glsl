// The kernel dialect in GLSL. kernels/dialect.cuh says the same in CUDA C++, in the same order:
// read the two side by side as a porting guide.

#if TANDEM_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#endif
#extension GL_EXT_control_flow_attributes : require

// Declarations.
#define KERNEL void main()
#define FUNCTION
#define CONSTANT const
#define SHARED(type, name, count) shared type name[count]
#define UNROLL [[unroll]]
#define NO_UNROLL [[dont_unroll]]

// The thread hierarchy. A large grid is launched in parts, each with its own first block.
#define thread_index() gl_LocalInvocationID
#define block_index() (gl_WorkGroupID + uvec3(tandem_first_x, tandem_first_y, tandem_first_z))
#define grid_size() uvec3(tandem_grid_x, tandem_grid_y, tandem_grid_z)
#define global_index() (block_index() * gl_WorkGroupSize + thread_index())
#define local_index() gl_LocalInvocationIndex
#if TANDEM_CHECKED
// CUDA's barrier also orders a block's accesses to buffers, which built-in kernels do not rely on.
#define sync_block() (groupMemoryBarrier(), barrier())
#else
#define sync_block() barrier()
#endif

// Warps. Only a kernel whose BLOCK_X is a multiple of WARP_SIZE may use these, and every thread of
// the block must reach each call. Lanes need not follow local_index().
#if TANDEM_SUBGROUPS
#define warp_index() gl_SubgroupID
#define lane_index() gl_SubgroupInvocationID
#define sync_warp() subgroupBarrier()
#define shuffle(value, lane) subgroupShuffle(value, uint(lane) % WARP_SIZE)
#else
#define warp_index() (local_index() / WARP_SIZE)
#define lane_index() (local_index() % WARP_SIZE)
#define sync_warp() sync_block()

shared uvec4 tandem_lanes[BLOCK_THREADS];

uvec4 tandem_shuffle(uvec4 bits, uint lane) {
  tandem_lanes[local_index()] = bits;
  barrier();
  bits = tandem_lanes[warp_index() * WARP_SIZE + lane % WARP_SIZE];
  barrier();
  return bits;
}

#define TANDEM_SHUFFLE(type, to_bits, from_bits, padded)                 \
  type shuffle(type value, uint lane) {                                  \
    return type(from_bits(tandem_shuffle(to_bits(value.padded), lane))); \
  }
#define TANDEM_SHUFFLES(scalar, two, three, four, to_bits, from_bits) \
  TANDEM_SHUFFLE(scalar, to_bits, from_bits, xxxx)                    \
  TANDEM_SHUFFLE(two, to_bits, from_bits, xyyy)                       \
  TANDEM_SHUFFLE(three, to_bits, from_bits, xyzz)                     \
  TANDEM_SHUFFLE(four, to_bits, from_bits, xyzw)

TANDEM_SHUFFLES(float, vec2, vec3, vec4, floatBitsToUint, uintBitsToFloat)
TANDEM_SHUFFLES(int, ivec2, ivec3, ivec4, uvec4, ivec4)
TANDEM_SHUFFLES(uint, uvec2, uvec3, uvec4, uvec4, uvec4)
#endif

// Atomics, on int and uint in buffers and shared arrays. Each returns the old value.
#define atomic_add(place, value) atomicAdd(place, value)
#define atomic_min(place, value) atomicMin(place, value)
#define atomic_max(place, value) atomicMax(place, value)

// Buffers.
#define TANDEM_USE_read restrict readonly
#define TANDEM_USE_write restrict writeonly
#define TANDEM_USE_read_write restrict

// Images.
#define load_pixel(image, x, y) imageLoad(image, ivec2(x, y))
#define store_pixel(image, x, y, value) imageStore(image, ivec2(x, y), value)
#define load_voxel(volume, x, y, z) imageLoad(volume, ivec3(x, y, z))
#define store_voxel(volume, x, y, z, value) imageStore(volume, ivec3(x, y, z), value)

// Mathematics.
#include "shaders/math.glsl"

// The whole product: its low word, then its high word.
uvec2 multiply_wide(uint a, uint b) {
  uvec2 product;
  umulExtended(a, b, product.y, product.x);
  return product;
}
