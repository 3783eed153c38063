// Declares a drawing's bindings and arguments, then includes its vertex or fragment shader.

#include "shaders/arguments.glsl"

#define VERTEX_INDEX gl_VertexIndex
#define INSTANCE_INDEX gl_InstanceIndex

#define BUFFER(slot, type, name, use) \
  layout(std430, binding = slot) restrict readonly buffer Buffer_##name { type name[]; };
#define IMAGE(slot, format, name, use) layout(binding = slot) uniform sampler2D name;
#define ARGUMENT(type, name) type name;

TANDEM_BINDINGS

#ifdef TANDEM_ARGUMENTS_GIVEN
layout(ARGUMENT_BLOCK) uniform Arguments{TANDEM_ARGUMENTS};
#endif

#include TANDEM_BODY
