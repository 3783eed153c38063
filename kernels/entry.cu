// Makes a CUDA kernel of a body in the dialect. shaders/entry.comp is its twin.
// The TANDEM_ macros come from the pass's description.

#include "kernels/dialect.cuh"
#include "kernels/inspect/sm.cuh"
#if TANDEM_CHECKED
#include "kernels/bounds.cuh"
#endif

#define BUFFER(slot, type, name, use) Buffer_##use<type> name;
#define IMAGE(slot, format, name, use) Image<format> name;
#define VOLUME(slot, format, name, use) Volume<format> name;
#define ARGUMENT(type, name) type name;

struct Arguments {
#if TANDEM_CHECKED
  StrayReport* tandem_report;
  uint tandem_counts[8];
#endif
  TANDEM_BINDINGS
  TANDEM_ARGUMENTS
  uint first_block_x, first_block_y, first_block_z, grid_x, grid_y, grid_z;
};

struct Body : Arguments {
#if TANDEM_CHECKED
  // Each buffer is hidden behind a checked one of the same name.
#undef BUFFER
#undef IMAGE
#undef VOLUME
#define BUFFER(slot, type, name, use)                                                      \
  const ::Checked<Buffer_##use<type>, slot + 1> name{Arguments::name, tandem_counts[slot], \
                                                     tandem_report};
#define IMAGE(slot, format, name, use)
#define VOLUME(slot, format, name, use)
  TANDEM_BINDINGS
#endif
#include "kernels/inspect/trace.kernel"
#include TANDEM_BODY
};

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    TANDEM_LABEL(const Arguments arguments) {
  Body{arguments}.run();
}
