#include "backends/ferry.hpp"

#include <algorithm>

#include "backends/gl/stage.hpp"
#include "data/batches.hpp"

namespace app {
namespace {

using tandem::check;

constexpr std::size_t most_bytes = std::size_t{128} << 20;

/// Room for two frames, so that CUDA fills one while GL still reads the other.
std::size_t slots_for(std::span<const Part> parts) {
  return std::min(2 * parts.size(), most_bytes / part_bytes);
}

void copy_unless_same(std::byte* to, const std::byte* from, std::size_t size) {
  if (to != from) copy_bytes(to, {from, size});
}

}  // namespace

Ferry::Ferry(const gl::Stage& stage, cuda::Executor& executor, cudaStream_t stream)
    : Ferry(stage, executor, stream, parts_of(stage.plan(), stage.placement().shared())) {}

Ferry::Ferry(const gl::Stage& stage, cuda::Executor& executor, cudaStream_t stream,
             std::span<const Part> parts)
    : plan_(stage.plan()),
      executor_(executor),
      stream_(stream),
      staging_(stage, parts, slots_for(parts)),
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

void Ferry::to_graphics(std::span<const ResourceId> ids) {
  carry(
      ids,
      [&](const Part& part, std::size_t slot) {
        staging_.wait(slot);
        executor_.storage().download(part, wait_for_cuda(slot), stream_);
        note_cuda_copy(slot);
      },
      [&](const Part& part, std::size_t slot) {
        copy_unless_same(staging_.wait(slot), wait_for_cuda(slot), part.size);
        staging_.upload(part, slot);
      });
}

void Ferry::to_cuda(std::span<const ResourceId> ids) {
  carry(
      ids,
      [&](const Part& part, std::size_t slot) {
        wait_for_cuda(slot);
        staging_.download(part, slot);
      },
      [&](const Part& part, std::size_t slot) {
        std::byte* const pinned = wait_for_cuda(slot);
        copy_unless_same(pinned, staging_.wait(slot), part.size);
        executor_.storage().upload(part, pinned, stream_);
        note_cuda_copy(slot);
      });
}

void Ferry::carry(std::span<const ResourceId> ids, const Step& send, const Step& receive) {
  const std::vector<Part> parts = parts_of(plan_, ids);
  const std::size_t first = std::exchange(next_slot_, next_slot_ + parts.size());
  // The sender has half of the ring, and the receiver the other.
  const std::size_t lead = staging_.slots() / 2;
  for (std::size_t sent = 0, received = 0; received < parts.size(); ++received) {
    for (; sent < std::min(received + lead, parts.size()); ++sent) send(parts[sent], first + sent);
    receive(parts[received], first + received);
  }
}

std::byte* Ferry::wait_for_cuda(std::size_t slot) {
  check(cudaEventSynchronize(copied_[slot % copied_.size()].get()));
  void* const memory = mirror_.get() != nullptr ? mirror_.get() : pinned_mapping_.get();
  return static_cast<std::byte*>(memory) + staging_.offset(slot);
}

void Ferry::note_cuda_copy(std::size_t slot) {
  check(cudaEventRecord(copied_[slot % copied_.size()].get(), stream_));
}

}  // namespace app
