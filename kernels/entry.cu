// Makes a CUDA kernel of a body in the dialect. shaders/entry.comp is its twin.
// The TANDEM_ macros come from the pass's description.

#include "kernels/dialect.cuh"
#include "kernels/inspect/sm.cuh"

#define BUFFER(slot, type, name, use) Buffer_##use<type> name;
#define IMAGE(slot, format, name, use) Image<format> name;
#define VOLUME(slot, format, name, use) Volume<format> name;
#define ARGUMENT(type, name) type name;

struct Arguments {
  TANDEM_BINDINGS
  TANDEM_ARGUMENTS
  uint first_block_x, first_block_y, first_block_z, grid_x, grid_y, grid_z;
};

struct Body : Arguments {
#include "kernels/inspect/trace.kernel"
#include TANDEM_BODY
};

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    TANDEM_LABEL(const Arguments arguments) {
  Body{arguments}.run();
}
