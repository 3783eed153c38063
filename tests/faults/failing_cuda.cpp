// Linked into a copy of the program, it fails CUDA's launches and waits for good, as a real fault
// does, but leaves the GPU unharmed. A file called "cuda-fault" in the working directory sets it
// off. That holds the error's number, and how many kernels still launch first.

#include <cuda_runtime_api.h>

#include <atomic>
#include <fstream>

namespace {

std::atomic<cudaError_t> fault = cudaSuccess;

cudaError_t or_fault(cudaError_t status) { return fault != cudaSuccess ? fault.load() : status; }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

decltype(cudaLaunchKernel) __real_cudaLaunchKernel;
decltype(cudaStreamQuery) __real_cudaStreamQuery;
decltype(cudaStreamSynchronize) __real_cudaStreamSynchronize;

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    std::size_t shared_bytes, cudaStream_t stream) {
  static int launched = 0;
  int error = 0;
  int spared = 0;
  if (std::ifstream("cuda-fault") >> error >> spared && launched++ == spared) {
    const cudaError_t reached = __real_cudaStreamSynchronize(stream);
    fault = reached != cudaSuccess ? reached : static_cast<cudaError_t>(error);
  }
  if (fault != cudaSuccess) return fault;
  return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __wrap_cudaStreamQuery(cudaStream_t stream) {
  return or_fault(__real_cudaStreamQuery(stream));
}

cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
  return or_fault(__real_cudaStreamSynchronize(stream));
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
