#include "backends/cuda/executor.hpp"

#include <nvtx3/nvtx3.hpp>
#include <tandem/device.hpp>

#include <algorithm>
#include <cstring>

#include "compile/compilers.hpp"
#include "data/batches.hpp"
#include "support/parallel.hpp"

namespace app::cuda {

using tandem::check;

namespace {

// The driver stages pageable memory on one core, which is slow but has no cost up front.
constexpr std::size_t worth_pinning = std::size_t{64} << 20;

unsigned attribute(cudaDeviceAttr which, int ordinal) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal));
  return static_cast<unsigned>(value);
}

cudaChannelFormatDesc channels_of(Format format) {
  const auto bits = [&](unsigned channel) {
    return channel < format.channels ? 8 * static_cast<int>(size_of(format.scalar)) : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3),
          format.scalar == Scalar::u8 ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat};
}

bool is_wary(const Stage& stage) {
  return !stage.plan().sources.empty() && !stage.options().trusted;
}
bool is_native(const Kernel& kernel) { return kernel.body.empty(); }

}  // namespace

tandem::UniqueStream stream_on(int ordinal) {
  tandem::UniqueStream stream;
  check(cudaSetDevice(ordinal));
  check(cudaStreamCreateWithFlags(stream.put(), cudaStreamNonBlocking));
  return stream;
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  PinnedMemory memory;
  check(cudaHostAlloc(memory.put(), bytes, cudaHostAllocDefault));
  return memory;
}

DeviceTraits traits_of(int ordinal, const DeviceTraits& graphics) {
  require_architecture(architecture_of(ordinal));
  check(cudaInitDevice(ordinal, 0, 0));  // fails on a GPU that is full, or in use exclusively
  const auto get = [&](cudaDeviceAttr which) { return attribute(which, ordinal); };
  return {.name = graphics.name,
          .driver = graphics.driver,
          .uuid = tandem::cuda_devices().at(static_cast<std::size_t>(ordinal)).uuid,
          .device_class = graphics.device_class,
          .subgroups = true,
          .warp_size = get(cudaDevAttrWarpSize),
          .max_block_threads = get(cudaDevAttrMaxThreadsPerBlock),
          .max_block = {get(cudaDevAttrMaxBlockDimX), get(cudaDevAttrMaxBlockDimY),
                        get(cudaDevAttrMaxBlockDimZ)},
          .max_grid = {get(cudaDevAttrMaxGridDimX), get(cudaDevAttrMaxGridDimY),
                       get(cudaDevAttrMaxGridDimZ)},
          .max_shared_bytes = get(cudaDevAttrMaxSharedMemoryPerBlock),
          .max_buffer_bytes = graphics.max_buffer_bytes,
          .max_image_bytes = graphics.max_image_bytes,
          .max_image_side = std::min(graphics.max_image_side, get(cudaDevAttrMaxSurface2DHeight)),
          .max_volume_side = std::min(graphics.max_volume_side, get(cudaDevAttrMaxSurface3DDepth)),
          .memory_bytes = graphics.memory_bytes,
          .sm_count = get(cudaDevAttrMultiProcessorCount)};
}

int architecture_of(int ordinal) {
  return static_cast<int>(10 * attribute(cudaDevAttrComputeCapabilityMajor, ordinal) +
                          attribute(cudaDevAttrComputeCapabilityMinor, ordinal));
}

std::vector<std::string> compile_kernels(const Plan& plan, int ordinal, Math math) {
  const int architecture = architecture_of(ordinal);
  std::vector<std::string> modules(plan.kernels.size());
  in_parallel(modules.size(), [&](KernelId id) {
    const Kernel& kernel = plan.kernels[id];
    modules[id] = compile_cuda(
        kernel.pass.label, kernel_source(plan, kernel, {Language::cuda, math}), architecture, math);
  });
  return modules;
}

Library load_library(const std::string& module) {
  Library library;
  check(
      cudaLibraryLoadData(library.put(), module.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  return library;
}

cudaKernel_t load_kernel(const Library& library, const std::string& name) {
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library.get(), name.c_str()));
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  return kernel;
}

ArgumentBlock::ArgumentBlock(const Plan& plan, const Dispatch& dispatch,
                             std::span<const std::uint64_t> handles, std::uint64_t reports) {
  const Kernel& kernel = plan.kernels[dispatch.kernel];
  std::size_t count = 0;
  if (is_checked_in_cuda(kernel)) {
    Checks checks{reports + dispatch.kernel * sizeof(BoundsViolation)};
    std::ranges::transform(kernel.pass.bindings, checks.counts.begin(), [&](const Binding& each) {
      return static_cast<std::uint32_t>(element_count(plan.resources[each.resource].shape));
    });
    std::memcpy(words_.data(), &checks, sizeof checks);
    count = sizeof checks / 8;
  }
  for (const Binding& binding : kernel.pass.bindings)
    words_.at(count++) = handles[binding.resource];
  std::memcpy(&words_.at(count), dispatch.arguments.data(), argument_bytes(kernel));
  size_ = 8 * (count + (argument_bytes(kernel) + 7) / 8);
}

Executor::Executor(int ordinal, const Stage& stage)
    : plan_(stage.plan()),
      options_(stage.options()),
      stream_(stream_on(ordinal)),
      storage_(plan_.resources.size()),
      handles_(plan_.resources.size()),
      waits_for_kernels_(is_wary(stage) && std::ranges::any_of(plan_.kernels, is_native)),
      faults_(plan_, ordinal, stream(), is_wary(stage)) {
  if (const std::size_t bytes = report_bytes(plan_); bytes != 0) {
    report_memory_ = allocate_pinned(bytes);
    reports_ = start_reports({static_cast<std::byte*>(report_memory_.get()), bytes});
  }
  const std::vector<std::string> modules = compile_kernels(plan_, ordinal, stage.options().math);
  for (KernelId id = 0; id < modules.size(); ++id) {
    libraries_.push_back(load_library(modules[id]));
    kernels_.push_back(load_kernel(libraries_.back(), cuda_entry_name(plan_.kernels[id])));
  }
  for (ResourceId id = 0; id < storage_.size(); ++id) {
    if (stage.placement().home(id) == Home::cuda) allocate(id);
  }
}

void Executor::allocate(ResourceId id) {
  const Resource& resource = plan_.resources[id];
  Storage& storage = storage_[id];
  if (resource.kind == Kind::buffer) {
    check(cudaMalloc(storage.memory.put(), resource.bytes()));
    check(cudaMemsetAsync(storage.memory.get(), 0, resource.bytes(), stream()));
    bind(id, reinterpret_cast<std::uint64_t>(storage.memory.get()));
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
  bind(id, storage.surface.get());

  // Arrays have no memset.
  tandem::UniqueMemory zeros;
  check(cudaMalloc(zeros.put(), resource.bytes()));
  check(cudaMemsetAsync(zeros.get(), 0, resource.bytes(), stream()));
  copy({id, 0, resource.bytes()}, zeros.get(), cudaMemcpyDeviceToDevice, stream());
  finish();
}

void Executor::launch(std::span<const Dispatch> dispatches) {
  const auto first_timed = std::ranges::find(dispatches, true, &Dispatch::timed);
  const auto after_timed =
      std::ranges::find(first_timed, dispatches.end(), false, &Dispatch::timed);
  enqueue({dispatches.begin(), first_timed});
  if (options_.timed) stopwatch_.start();
  enqueue({first_timed, after_timed});
  if (options_.timed) stopwatch_.stop();
  enqueue({after_timed, dispatches.end()});
  if (waits_for_kernels_) drain();
}

void Executor::enqueue(std::span<const Dispatch> dispatches) {
  for (const Dispatch& dispatch : dispatches) {
    const Kernel& kernel = plan_.kernels[dispatch.kernel];
    const nvtx3::scoped_range range(kernel.pass.label);
    ArgumentBlock arguments(plan_, dispatch, handles_,
                            reinterpret_cast<std::uint64_t>(reports_.data()));
    void* parameter = arguments.bytes().data();
    faults_.announce(dispatch.kernel);
    check(cudaLaunchKernel(kernels_[dispatch.kernel], to_dim3(dispatch.grid), to_dim3(kernel.block),
                           &parameter, 0, stream()));
  }
}

Footprint Executor::footprint(KernelId id) const {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernels_.at(id)));
  const auto threads = static_cast<unsigned>(plan_.kernels[id].block.volume());
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernels_[id],
                                                      static_cast<int>(threads), 0));
  int ordinal = 0;
  check(cudaGetDevice(&ordinal));
  const unsigned warp = attribute(cudaDevAttrWarpSize, ordinal);
  const double lanes = static_cast<double>(blocks) * divide_up(threads, warp) * warp;
  return {static_cast<unsigned>(attributes.numRegs), attributes.sharedSizeBytes,
          lanes / attribute(cudaDevAttrMaxThreadsPerMultiProcessor, ordinal)};
}

/// `packed` is the destination of a copy to the host, and else the source.
void Executor::copy(const Part& part, void* packed, cudaMemcpyKind kind, cudaStream_t stream) {
  const Resource& resource = plan_.resources[part.resource];
  const Storage& storage = storage_[part.resource];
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

void Executor::download(const Part& part, std::byte* to, cudaStream_t stream) {
  copy(part, to, cudaMemcpyDeviceToHost, stream);
}

void Executor::upload(const Part& part, const std::byte* from, cudaStream_t stream) {
  copy(part, const_cast<std::byte*>(from), cudaMemcpyHostToDevice, stream);
}

void Executor::read(ResourceId id, std::span<std::byte> bytes) {
  if (bytes.size() > worth_pinning) return read_in_parts(id, sink_into(bytes));
  download({id, 0, bytes.size()}, bytes.data(), stream());
  finish();
}

void Executor::read_in_parts(ResourceId id, const Sink& sink) {
  const PinnedMemory pinned = allocate_pinned(part_size(plan_.resources[id]));
  auto* const staged = static_cast<std::byte*>(pinned.get());
  for (const Part& part : parts_of(plan_, {&id, 1})) {
    download(part, staged, stream());
    finish();
    sink({staged, part.size});
  }
}

void Executor::write(ResourceId id, std::span<const std::byte> bytes) {
  if (bytes.size() <= worth_pinning) {
    upload({id, 0, bytes.size()}, bytes.data(), stream());
    return finish();
  }
  const PinnedMemory pinned = allocate_pinned(part_size(plan_.resources[id]));
  auto* const staged = static_cast<std::byte*>(pinned.get());
  for (const Part& part : parts_of(plan_, {&id, 1})) {
    copy_bytes(staged, bytes.subspan(part.offset, part.size));
    upload(part, staged, stream());
    finish();
  }
}

void Executor::finish() { check(cudaStreamSynchronize(stream())); }

void Executor::drain() noexcept {
  tandem::discard(cudaStreamSynchronize(stream()));
  faults_.check();
}

}  // namespace app::cuda
