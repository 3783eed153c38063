// Makes a CUDA kernel of a body in the dialect. shaders/entry.comp is its twin.
// The TANDEM_ macros come from the pass's description.

#include "kernels/dialect.cuh"
#include "kernels/inspect/sm.cuh"
// This needs the dialect's vectors.
#include "kernels/buffers.cuh"

namespace tandem_structs {
TANDEM_STRUCTS
}

#define TANDEM_POINTER(type, use) ::tandem::Pointer<type, ::tandem::Use::use>
#if TANDEM_CHECKED
#define BUFFER(slot, type, name, use) TANDEM_POINTER(type, use) name;
#else
#define BUFFER(slot, type, name, use) \
  ::tandem::Buffer<type, ::tandem::Use::use, TANDEM_POINTER(type, use)> name;
#endif
#define IMAGE(slot, format, name, use) Image<format> name;
#define VOLUME(slot, format, name, use) Volume<format> name;
#define ARGUMENT(type, name) alignas(4) type name;

// app/compile/cuda_arguments.hpp has the offsets of these fields.
struct tandem_arguments {
#if TANDEM_CHECKED
  uint4* tandem_violation;
#endif
  TANDEM_BINDINGS
  TANDEM_ARGUMENTS
#if TANDEM_CHECKED && TANDEM_BINDING_COUNT
  uint tandem_counts[TANDEM_BINDING_COUNT];
  ivec3 tandem_sides[TANDEM_BINDING_COUNT];
#endif
};

struct tandem_body : tandem_arguments {
#if TANDEM_CHECKED
  // Each buffer is hidden behind a checked one of the same name, and each image behind one that
  // knows its size.
#undef BUFFER
#undef IMAGE
#undef VOLUME
#define BUFFER(slot, type, name, use)                                              \
  const ::tandem::Buffer<                                                          \
      type, ::tandem::Use::use,                                                    \
      ::tandem::Checked<TANDEM_POINTER(type, use), ::tandem::first_buffer + slot>> \
      name{tandem_arguments::name, tandem_counts[slot]};
#define IMAGE(slot, format, name, use) \
  const SizedImage<format> name{tandem_arguments::name, ivec2(tandem_sides[slot])};
#define VOLUME(slot, format, name, use) \
  const SizedVolume<format> name{tandem_arguments::name, tandem_sides[slot]};
  TANDEM_BINDINGS
#endif
#include "kernels/inspect/trace.kernel"
  TANDEM_STRUCT_NAMES
#include TANDEM_BODY
};

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    TANDEM_ENTRY(const tandem_arguments arguments) {
#ifdef TANDEM_COUNTED
  if ((blockIdx.x + arguments.tandem_first_x) * BLOCK_X >= arguments.tandem_thread_count[0]) return;
#endif
  tandem_body{arguments}.run();
}
