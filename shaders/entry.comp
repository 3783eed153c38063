// Makes a compute shader of a body in the dialect. kernels/entry.cu is its twin.
// The TANDEM_ macros come from the pass's description.

#include "shaders/arguments.glsl"
#include "shaders/dialect.glsl"
#include "shaders/inspect/sm.glsl"

#define BUFFER(slot, type, name, use) \
  layout(std430, binding = slot) TANDEM_USE_##use buffer Buffer_##name { type name[]; };
#define IMAGE(slot, format, name, use) \
  layout(format, binding = slot) uniform TANDEM_USE_##use image2D name;
#define VOLUME(slot, format, name, use) \
  layout(format, binding = slot) uniform TANDEM_USE_##use image3D name;
#define ARGUMENT(type, name) type name;

layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y, local_size_z = BLOCK_Z) in;

TANDEM_STRUCTS
TANDEM_BINDINGS

layout(ARGUMENT_BLOCK) uniform tandem_arguments{TANDEM_ARGUMENTS};

#ifdef TANDEM_COUNTED
#undef KERNEL
#define KERNEL void tandem_run()
KERNEL;
void main() {
  if (block_index().x * BLOCK_X < tandem_thread_count[0]) tandem_run();
}
#endif

#include "kernels/inspect/trace.kernel"
#include TANDEM_BODY
