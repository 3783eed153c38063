#include "devices/cuda/storage.hpp"

#include "data/batches.hpp"

namespace app::cuda {
namespace {

using tandem::check;

cudaChannelFormatDesc channels_of(ElementFormat format) {
  const auto bits = [&](unsigned channel) {
    return channel < format.channels ? 8 * static_cast<int>(size_of(format.scalar)) : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3),
          format.scalar == Scalar::u8 ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat};
}

}  // namespace

std::uint64_t Storage::allocate(ResourceId id) {
  const Allocation& allocation = *(allocations_[id] = setup_.store->get<Allocation>(id, 0));
  if (allocation.memory.get() == nullptr && allocation.array.get() == nullptr) create(id);
  return allocation.array.get() != nullptr
             ? allocation.surface.get()
             : reinterpret_cast<std::uint64_t>(allocation.memory.get());
}

void Storage::create(ResourceId id) {
  const Resource& resource = setup_.plan.resources[id];
  Allocation& storage = *allocations_.at(id);
  if (resource.kind == Kind::buffer) {
    check(cudaMalloc(storage.memory.put(), resource.allocated_bytes()));
    check(cudaMemsetAsync(storage.memory.get(), 0, resource.allocated_bytes(), stream_));
    return;
  }
  const cudaChannelFormatDesc channels = channels_of(resource.format);
  const Extent extent = resource.extent();
  // A depth of 0 makes a 2D array.
  check(
      cudaMalloc3DArray(storage.array.put(), &channels,
                        {extent.width, extent.height, resource.is_volume() ? resource.depth() : 0},
                        cudaArraySurfaceLoadStore));
  const cudaResourceDesc description{.resType = cudaResourceTypeArray,
                                     .res = {.array = {storage.array.get()}}};
  check(cudaCreateSurfaceObject(storage.surface.put(), &description));

  // Arrays have no memset.
  tandem::UniqueMemory zeros;
  check(cudaMalloc(zeros.put(), resource.bytes()));
  check(cudaMemsetAsync(zeros.get(), 0, resource.bytes(), stream_));
  copy({id, 0, resource.bytes()}, zeros.get(), cudaMemcpyDeviceToDevice, stream_);
  check(cudaStreamSynchronize(stream_));
}

void Storage::copy(const Chunk& part, void* packed, cudaMemcpyKind kind, cudaStream_t stream) {
  const Resource& resource = setup_.plan.resources[part.resource];
  const Allocation& storage = *allocations_.at(part.resource);
  const bool out = kind == cudaMemcpyDeviceToHost;
  if (resource.kind == Kind::buffer) {
    void* const own = static_cast<std::byte*>(storage.memory.get()) + part.offset;
    check(cudaMemcpyAsync(out ? packed : own, out ? own : packed, part.size, kind, stream));
    return;
  }
  const auto [y, z, size] = box_of(resource, part.offset, part.size);
  // With an array on either side, the extent counts elements rather than bytes.
  cudaMemcpy3DParms copy{.extent = {size.x, size.y, size.z}, .kind = kind};
  (out ? copy.srcArray : copy.dstArray) = storage.array.get();
  (out ? copy.srcPos : copy.dstPos) = {0, y, z};
  (out ? copy.dstPtr : copy.srcPtr) =
      cudaPitchedPtr{packed, part.size / size.z / size.y, size.x, size.y};
  check(cudaMemcpy3DAsync(&copy, stream));
}

void Storage::download(const Chunk& part, std::byte* to, cudaStream_t stream) {
  copy(part, to, cudaMemcpyDeviceToHost, stream);
}

void Storage::upload(const Chunk& part, const std::byte* from, cudaStream_t stream) {
  copy(part, const_cast<std::byte*>(from), cudaMemcpyHostToDevice, stream);
}

std::byte* Storage::staging_for(ResourceId id) {
  if (const std::size_t bytes = chunk_size(setup_.plan.resources[id]); bytes > staging_bytes_) {
    staging_ = allocate_pinned(bytes);
    staging_bytes_ = bytes;
  }
  return static_cast<std::byte*>(staging_.get());
}

void Storage::read(ResourceId id, const Sink& sink) {
  std::byte* const staged = staging_for(id);
  for (const Chunk& part : chunks_of(setup_.plan, {&id, 1})) {
    download(part, staged, stream_);
    check(cudaStreamSynchronize(stream_));
    sink({staged, part.size});
  }
}

void Storage::write(ResourceId id, std::span<const std::byte> bytes) {
  std::byte* const staged = staging_for(id);
  for (const Chunk& part : chunks_of(setup_.plan, {&id, 1})) {
    copy_bytes(staged, bytes.subspan(part.offset, part.size));
    upload(part, staged, stream_);
    check(cudaStreamSynchronize(stream_));
  }
}

}  // namespace app::cuda
