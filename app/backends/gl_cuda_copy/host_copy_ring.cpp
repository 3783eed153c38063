#include "backends/gl_cuda_copy/host_copy_ring.hpp"

#include <algorithm>

#include "data/batches.hpp"
#include "devices/gl/renderer.hpp"

namespace app {
namespace {

using tandem::check;

constexpr std::size_t most_bytes = std::size_t{128} << 20;

/// Makes room for two frames, so that CUDA fills one while GL still reads the other.
gl::Staging staging_for(const gl::Renderer& renderer) {
  const std::vector<Chunk> parts = chunks_of(renderer.plan(), renderer.locations().shared());
  return {renderer, parts, std::min(2 * parts.size(), most_bytes / chunk_bytes)};
}

void copy_unless_same(std::byte* to, const std::byte* from, std::size_t size) {
  if (to != from) copy_bytes(to, {from, size});
}

}  // namespace

HostCopyRing::HostCopyRing(const gl::Renderer& renderer, cuda::Executor& executor,
                           cudaStream_t stream)
    : plan_(renderer.plan()),
      executor_(executor),
      stream_(stream),
      staging_(staging_for(renderer)),
      copied_(staging_.slots()) {
  const std::span mapping = staging_.memory();
  const cudaError_t status =
      cudaHostRegister(mapping.data(), mapping.size(), cudaHostRegisterDefault);
  if (status == cudaSuccess) {
    *pinned_mapping_.put() = mapping.data();
  } else {
    tandem::discard(status);
    mirror_ = cuda::allocate_pinned(mapping.size());
  }
  for (tandem::UniqueEvent& event : copied_)
    check(cudaEventCreateWithFlags(event.put(), cudaEventDisableTiming));
}

void HostCopyRing::to_graphics(std::span<const ResourceId> ids) {
  carry(
      ids,
      [&](const Chunk& part, std::size_t slot) {
        staging_.wait(slot);
        executor_.storage().download(part, wait_for_cuda(slot), stream_);
        note_cuda_copy(slot);
      },
      [&](const Chunk& part, std::size_t slot) {
        copy_unless_same(staging_.wait(slot), wait_for_cuda(slot), part.size);
        staging_.upload(part, slot);
      });
}

void HostCopyRing::to_cuda(std::span<const ResourceId> ids) {
  carry(
      ids,
      [&](const Chunk& part, std::size_t slot) {
        wait_for_cuda(slot);
        staging_.download(part, slot);
      },
      [&](const Chunk& part, std::size_t slot) {
        std::byte* const pinned = wait_for_cuda(slot);
        copy_unless_same(pinned, staging_.wait(slot), part.size);
        executor_.storage().upload(part, pinned, stream_);
        note_cuda_copy(slot);
      });
}

void HostCopyRing::carry(std::span<const ResourceId> ids, const Step& send, const Step& receive) {
  const std::vector<Chunk> parts = chunks_of(plan_, ids);
  const std::size_t first = std::exchange(next_slot_, next_slot_ + parts.size());
  // The sender has half of the ring, and the receiver the other.
  const std::size_t lead = staging_.slots() / 2;
  for (std::size_t sent = 0, received = 0; received < parts.size(); ++received) {
    for (; sent < std::min(received + lead, parts.size()); ++sent) send(parts[sent], first + sent);
    receive(parts[received], first + received);
  }
}

std::byte* HostCopyRing::wait_for_cuda(std::size_t slot) {
  check(cudaEventSynchronize(copied_[slot % copied_.size()].get()));
  void* const memory = mirror_.get() != nullptr ? mirror_.get() : pinned_mapping_.get();
  return static_cast<std::byte*>(memory) + staging_.offset(slot);
}

void HostCopyRing::note_cuda_copy(std::size_t slot) {
  check(cudaEventRecord(copied_[slot % copied_.size()].get(), stream_));
}

}  // namespace app
