#include "gather.hpp"

namespace tandem::viewer {
namespace {

__global__ void pack_for_viewer(const __grid_constant__ Gather gather, void* packed) {
  gather_element(gather, blockIdx.x * blockDim.x + threadIdx.x, packed);
}

}  // namespace

cudaError_t launch_gather(const Gather& gather, void* packed, cudaStream_t stream) {
  constexpr unsigned block = 256;
  void* arguments[] = {const_cast<Gather*>(&gather), &packed};
  return cudaLaunchKernel(pack_for_viewer, (gather.count + block - 1) / block, block, arguments, 0,
                          stream);
}

}  // namespace tandem::viewer
