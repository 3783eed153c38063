// Where a pass's arguments arrive: `layout(ARGUMENT_BLOCK) uniform Arguments { ... };`.

#ifdef VULKAN
#define ARGUMENT_BLOCK push_constant
#else
#define ARGUMENT_BLOCK std140, binding = 0
#endif
