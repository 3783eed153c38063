// Each invocation writes down what it knows about itself, in the order in which they start.
// kernels/inspect/threads.cu is the same program in CUDA C++.

#include "shaders/arguments.glsl"
#include "shaders/inspect/sm.glsl"

#if TANDEM_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#define SUBGROUP uvec3(gl_SubgroupSize, gl_SubgroupID, gl_SubgroupInvocationID)
#else
#define SUBGROUP uvec3(~0u)
#endif

layout(std430, binding = 0) restrict writeonly buffer Records { uvec4 records[]; };
layout(std430, binding = 1) restrict buffer Launch { uint launch[]; };
layout(ARGUMENT_BLOCK) uniform Arguments { uint capacity; };

layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y, local_size_z = BLOCK_Z) in;

void main() {
  uint order = atomicAdd(launch[0], 1u);
  if (order >= capacity) return;
  if (order == 0u) launch[1] = SUBGROUP.x;

  uint group = gl_WorkGroupID.x +
               gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z);
  uint global = group * gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z +
                gl_LocalInvocationIndex;

  uint record = 5u * order;
  records[record] = uvec4(gl_NumWorkGroups, gl_LocalInvocationIndex);
  records[record + 1u] = uvec4(gl_WorkGroupID, global);
  records[record + 2u] = uvec4(gl_WorkGroupSize, SUBGROUP.y);
  records[record + 3u] = uvec4(gl_LocalInvocationID, SUBGROUP.z);
  records[record + 4u] = uvec4(gl_GlobalInvocationID, sm_index());
}
