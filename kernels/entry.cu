// Makes a CUDA kernel of a body in the dialect. shaders/entry.comp is its twin.
// The TANDEM_ macros come from the pass's description.

#include "kernels/dialect.cuh"
#include "kernels/inspect/sm.cuh"

#define BUFFER(slot, type, name, use) Buffer_##use<type> name;
#define IMAGE(slot, format, name, use) Image<format> name;
#define VOLUME(slot, format, name, use) Volume<format> name;
#define ARGUMENT(type, name) alignas(4) type name;

// app/compile/cuda_arguments.hpp has the offsets of these fields.
struct Arguments {
#if TANDEM_CHECKED
  uint4* tandem_violation;
#endif
  TANDEM_BINDINGS
  TANDEM_ARGUMENTS
#if TANDEM_CHECKED && TANDEM_BINDING_COUNT
  uint tandem_counts[TANDEM_BINDING_COUNT];
#endif
};

struct Body : Arguments {
#if TANDEM_CHECKED
  // Each buffer is hidden behind a checked one of the same name.
#undef BUFFER
#undef IMAGE
#undef VOLUME
#define BUFFER(slot, type, name, use)                                              \
  const ::tandem::Checked<Buffer_##use<type>, ::tandem::first_buffer + slot> name{ \
      Arguments::name, tandem_counts[slot]};
#define IMAGE(slot, format, name, use)
#define VOLUME(slot, format, name, use)
  TANDEM_BINDINGS
#endif
#include "kernels/inspect/trace.kernel"
#include TANDEM_BODY
};

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    TANDEM_ENTRY(const Arguments arguments) {
#ifdef TANDEM_COUNTED
  if ((blockIdx.x + arguments.tandem_first_x) * BLOCK_X >= arguments.tandem_thread_count[0]) return;
#endif
  Body{arguments}.run();
}
