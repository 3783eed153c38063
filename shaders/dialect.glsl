// The kernel dialect in GLSL. kernels/dialect.cuh says the same in CUDA C++, in the same order:
// read the two side by side as a porting guide.

#if TANDEM_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#endif
#ifdef GL_EXT_control_flow_attributes
#extension GL_EXT_control_flow_attributes : require
#endif

// Declarations.
#define KERNEL void main()
#define FUNCTION
#define CONSTANT const
#define SHARED(type, name, count) shared type name[count]
#ifdef GL_EXT_control_flow_attributes
#define UNROLL [[unroll]]
#define NO_UNROLL [[dont_unroll]]
#else
#define UNROLL
#define NO_UNROLL
#endif

// The thread hierarchy. A grid past the device's limit is launched in parts, hence first_block.
#define thread_index() gl_LocalInvocationID
#define block_index() (gl_WorkGroupID + uvec3(first_block_x, first_block_y, first_block_z))
#define grid_size() uvec3(grid_x, grid_y, grid_z)
#define global_index() (block_index() * gl_WorkGroupSize + thread_index())
#define local_index() gl_LocalInvocationIndex
#define sync_block() barrier()

// Warps. Only a kernel whose BLOCK_X is a multiple of WARP_SIZE may use these, and every thread of
// the block must reach each call. Lanes need not follow local_index().
#if TANDEM_SUBGROUPS
#define warp_index() gl_SubgroupID
#define lane_index() gl_SubgroupInvocationID
#define sync_warp() subgroupBarrier()
#define shuffle(value, lane) subgroupShuffle(value, lane)
#else
#define warp_index() (local_index() / WARP_SIZE)
#define lane_index() (local_index() % WARP_SIZE)
#define sync_warp() barrier()

shared vec4 tandem_lanes[BLOCK_THREADS];

vec4 shuffle(vec4 value, uint lane) {
  tandem_lanes[local_index()] = value;
  barrier();
  value = tandem_lanes[warp_index() * WARP_SIZE + lane];
  barrier();
  return value;
}
vec3 shuffle(vec3 value, uint lane) { return shuffle(value.xyzz, lane).xyz; }
vec2 shuffle(vec2 value, uint lane) { return shuffle(value.xyyy, lane).xy; }
float shuffle(float value, uint lane) { return shuffle(vec4(value), lane).x; }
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

// Mathematics. GLSL has no flag for precise trigonometry, and promises no accuracy for its own.
#if TANDEM_PRECISE
#include "shaders/trigonometry.glsl"
#else
#define sine(angle) sin(angle)
#define cosine(angle) cos(angle)
#endif

// The whole product: its low word, then its high word.
uvec2 multiply_wide(uint a, uint b) {
  uvec2 product;
  umulExtended(a, b, product.y, product.x);
  return product;
}
