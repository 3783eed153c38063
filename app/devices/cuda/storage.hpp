#pragma once

#include "devices/cuda/device.hpp"
#include "devices/run_setup.hpp"
#include "plan/chunks.hpp"

namespace app::cuda {

/// The resources that lie in CUDA's own memory.
class Storage final : public ResourceMemory {
 public:
  /// The stream must outlive it.
  Storage(const RunSetup& setup, cudaStream_t stream) : setup_(setup), stream_(stream) {}

  /// Gives the resource memory, and returns its pointer or surface.
  std::uint64_t allocate(ResourceId id);

  /// These two queue a copy between a resource and the host's memory.
  void download(const Chunk& part, std::byte* to, cudaStream_t stream);
  void upload(const Chunk& part, const std::byte* from, cudaStream_t stream);

  void read(ResourceId id, const Sink& sink) override;
  void write(ResourceId id, std::span<const std::byte> bytes) override;

 private:
  struct Allocation {
    tandem::UniqueMemory memory;
    tandem::UniqueArray array;
    tandem::UniqueSurface surface;
  };

  void create(ResourceId id);
  /// `packed` is the destination of a copy to the host, and otherwise the source.
  void copy(const Chunk& part, void* packed, cudaMemcpyKind kind, cudaStream_t stream);
  /// Returns pinned memory for a part of the resource. The driver would renderer it on one core.
  std::byte* staging_for(ResourceId id);

  RunSetup setup_;
  cudaStream_t stream_;
  std::map<ResourceId, std::shared_ptr<Allocation>> allocations_;
  PinnedMemory staging_;
  std::size_t staging_bytes_ = 0;
};

}  // namespace app::cuda
