// Writes one vertex per invocation. kernels/waves/waves.cu is the same program in CUDA C++.

// No flag decides how exact these are, so the source does.
#if TANDEM_PRECISE
#include "shaders/trigonometry.glsl"
#else
#define sine(angle) sin(angle)
#define cosine(angle) cos(angle)
#endif

// Buffers arrive through binding points, apart from the other arguments.
layout(std430, binding = 0) restrict writeonly buffer Vertices { vec4 vertices[]; };
layout(ARGUMENT_BLOCK) uniform Arguments {
  uint size;
  float spacing;
  float time;
}
arguments;

// The source gives the work group's size.
layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;

void main() {
  uint x = gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  uint y = gl_WorkGroupID.y * gl_WorkGroupSize.y + gl_LocalInvocationID.y;
  if (x >= arguments.size || y >= arguments.size) return;

  float u = float(x) * arguments.spacing - 1.0f;
  float v = float(y) * arguments.spacing - 1.0f;
  float height = 0.5f * sine(4.0f * u + arguments.time) * cosine(4.0f * v + arguments.time);
  vertices[y * arguments.size + x] = vec4(u, height, v, 1.0f);
}
