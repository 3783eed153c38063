// Where a pass's arguments arrive: `layout(ARGUMENT_BLOCK) uniform Arguments { ... };`. For OpenGL,
// the compiled shader's push constants are turned into a uniform block.

#define ARGUMENT_BLOCK push_constant
