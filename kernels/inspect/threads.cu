// Each thread writes down what it knows about itself, in the order in which the threads start.
// shaders/inspect/threads.comp is the same program in GLSL.

#include "kernels/inspect/sm.cuh"

struct Arguments {
  uint4* records;
  unsigned* launch;
  unsigned capacity;
};

extern "C" __global__ void threads(const Arguments arguments) {
  unsigned order = atomicAdd(&arguments.launch[0], 1u);
  if (order >= arguments.capacity) return;
  if (order == 0) arguments.launch[1] = warpSize;

  unsigned local = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  unsigned global = block * blockDim.x * blockDim.y * blockDim.z + local;
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));

  uint4* record = arguments.records + 5 * order;
  record[0] = {gridDim.x, gridDim.y, gridDim.z, local};
  record[1] = {blockIdx.x, blockIdx.y, blockIdx.z, global};
  // %warpid is a slot in the SM. Within a block, CUDA defines warps by the local index.
  record[2] = {blockDim.x, blockDim.y, blockDim.z, local / warpSize};
  record[3] = {threadIdx.x, threadIdx.y, threadIdx.z, lane};
  record[4] = {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
               blockIdx.z * blockDim.z + threadIdx.z, sm_index()};
}
