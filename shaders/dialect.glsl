// The kernel dialect in GLSL. kernels/dialect.cuh says the same in CUDA C++, in the same order:
// read the two side by side as a porting guide.

#if TANDEM_SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#endif
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_spirv_intrinsics : require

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

// Warps and atomics.
#include "shaders/atomics.glsl"
#include "shaders/warps.glsl"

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

#if TANDEM_CHECKED
#include "kernels/texels.kernel"
#endif
