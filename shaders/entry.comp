// Makes a compute shader of a body in the dialect. kernels/entry.cu is its twin.
// The TANDEM_ macros come from the pass's description.

#include "shaders/arguments.glsl"
#include "shaders/inspect/sm.glsl"
// Last, since NVIDIA's OpenGL takes no #extension after the first line of code.
#include "shaders/dialect.glsl"

#define BUFFER(slot, type, name, use) \
  layout(std430, binding = slot) TANDEM_USE_##use buffer Buffer_##name { type name[]; };
#define IMAGE(slot, format, name, use) \
  layout(format, binding = slot) uniform TANDEM_USE_##use image2D name;
#define VOLUME(slot, format, name, use) \
  layout(format, binding = slot) uniform TANDEM_USE_##use image3D name;
#define ARGUMENT(type, name) type name;

layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y, local_size_z = BLOCK_Z) in;

TANDEM_BINDINGS

layout(ARGUMENT_BLOCK) uniform Arguments {
  TANDEM_ARGUMENTS
  uint first_block_x, first_block_y, first_block_z, grid_x, grid_y, grid_z;
};

#include "kernels/inspect/trace.kernel"
#include TANDEM_BODY
