#pragma once

#include "devices/cuda/executor.hpp"
#include "devices/gl/staging.hpp"

namespace app {

/// Carries shared resources between a GL renderer and an executor through a ring of pinned host
/// memory. They go in parts, so that one side takes a part in while the other puts the next out.
class HostCopyRing {
 public:
  /// All must outlive it, and the renderer must share something. Its context must be current. CUDA
  /// copies on `stream`.
  HostCopyRing(const gl::Renderer& renderer, cuda::Executor& executor, cudaStream_t stream);

  /// Both wait for the sending side, and return once the other has its copies queued.
  void to_graphics(std::span<const ResourceId> ids);
  void to_cuda(std::span<const ResourceId> ids);

 private:
  using Step = std::function<void(const Chunk&, std::size_t slot)>;

  void carry(std::span<const ResourceId> ids, const Step& send, const Step& receive);
  /// Waits for CUDA's last copy with the slot, and returns its memory.
  std::byte* wait_for_cuda(std::size_t slot);
  void note_cuda_copy(std::size_t slot);

  const Plan& plan_;
  cuda::Executor& executor_;
  cudaStream_t stream_;
  gl::Staging staging_;
  /// CUDA copies straight to and from GL's mapping where it can pin that. Otherwise it has a
  /// mirror of it, and the host copies between the two.
  tandem::CudaHandle<void*, cudaHostUnregister> pinned_mapping_;
  cuda::PinnedMemory mirror_;
  std::vector<tandem::UniqueEvent> copied_;
  std::size_t next_slot_ = 0;
};

}  // namespace app
