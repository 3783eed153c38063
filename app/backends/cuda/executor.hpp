#pragma once

#include <tandem/access.hpp>
#include <tandem/handle.hpp>

#include <map>

#include "backends/backend.hpp"
#include "backends/cuda/fault_watch.hpp"
#include "backends/cuda/stopwatch.hpp"
#include "backends/parts.hpp"

namespace app::cuda {

/// CUDA's limits on device `ordinal`, narrowed to those of the graphics device that shares with it.
/// Throws if CUDA cannot work on it.
DeviceTraits traits_of(int ordinal, const DeviceTraits& graphics);

/// The compute capability, such as 90.
int architecture_of(int ordinal);

/// A module image for each of the plan's kernels.
std::vector<std::string> compile_kernels(const Plan& plan, int ordinal, Math math);

/// Also makes the device current.
tandem::UniqueStream stream_on(int ordinal);

using PinnedMemory = tandem::CudaHandle<void*, cudaFreeHost>;
PinnedMemory allocate_pinned(std::size_t bytes);

inline dim3 to_dim3(Size3 size) { return {size.x, size.y, size.z}; }

using Library = tandem::CudaHandle<cudaLibrary_t, cudaLibraryUnload>;
Library load_library(const std::string& module);
/// Loads it now: a lazy load would wait for a stream that may be waiting for graphics.
cudaKernel_t load_kernel(const Library& library, const std::string& name);

/// A kernel's one parameter, as kernels/entry.cu lays it out: what its checks need, a pointer or
/// surface for each binding, then its arguments.
class ArgumentBlock {
 public:
  /// `handles` has the pointer or surface of each resource, and `reports` is the GPU's address of
  /// the plan's bounds reports.
  ArgumentBlock(const Plan& plan, const Dispatch& dispatch, std::span<const std::uint64_t> handles,
                std::uint64_t reports);

  [[nodiscard]] std::span<std::byte> bytes() {
    return std::as_writable_bytes(std::span(words_)).first(size_);
  }

 private:
  struct Checks {
    std::uint64_t report = 0;
    std::array<std::uint32_t, max_bindings> counts{};
  };

  std::array<std::uint64_t, max_bindings + (sizeof(Checks) + sizeof(ArgumentWords)) / 8> words_{};
  std::size_t size_;
};

/// Runs a stage's kernels on a stream of its own, and holds the resources that only they touch.
class Executor {
 public:
  Executor(int ordinal, const Stage& stage);

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// Gives a shared resource's pointer or surface to the launches that follow.
  void bind(ResourceId id, std::uint64_t handle) { handles_[id] = handle; }
  /// Gives it memory of the executor's own instead.
  void allocate(ResourceId id);
  void launch(std::span<const Dispatch> dispatches);

  /// Both queue a copy between a resource in the executor's memory and the host's.
  void download(const Part& part, std::byte* to, cudaStream_t stream);
  void upload(const Part& part, const std::byte* from, cudaStream_t stream);

  void read(ResourceId id, std::span<std::byte> bytes);
  void read_in_parts(ResourceId id, const Sink& sink);
  void write(ResourceId id, std::span<const std::byte> bytes);
  void finish();
  /// finish(), but it gives up on a fault rather than throw.
  void drain() noexcept;

  /// The milliseconds of the oldest timed launch() not yet taken.
  double take_compute_time() { return stopwatch_.take(); }

  [[nodiscard]] Footprint footprint(KernelId id) const;
  [[nodiscard]] std::span<BoundsViolation> bounds_reports() const { return reports_; }

 private:
  struct Storage {
    tandem::UniqueMemory memory;
    tandem::UniqueArray array;
    tandem::UniqueSurface surface;
  };

  void enqueue(std::span<const Dispatch> dispatches);
  void copy(const Part& part, void* packed, cudaMemcpyKind kind, cudaStream_t stream);

  const Plan& plan_;
  const RunOptions& options_;
  tandem::UniqueStream stream_;
  std::vector<Library> libraries_;
  std::vector<cudaKernel_t> kernels_;
  std::vector<Storage> storage_;
  std::vector<std::uint64_t> handles_;
  PinnedMemory report_memory_;
  std::span<BoundsViolation> reports_;
  /// For a user's native kernels, whose indices are not checked. Then a fault is met at once, and
  /// leaves no graphics work waiting for a signal that never comes.
  bool waits_for_kernels_;
  Stopwatch stopwatch_{stream()};
  FaultWatch faults_;
};

/// One copy of a plan's shared resources, as the interop library's buffers and images.
template <class Buffer, class Image>
class SharedSet {
 public:
  template <class... Arguments>
  Buffer& add_buffer(ResourceId id, const Arguments&... arguments) {
    return listed(buffers_.try_emplace(id, arguments...).first->second);
  }

  template <class... Arguments>
  Image& add_image(ResourceId id, const Arguments&... arguments) {
    return listed(images_.try_emplace(id, arguments...).first->second);
  }

  [[nodiscard]] std::span<const tandem::ResourceRef> all() const { return all_; }

  void bind(const tandem::Access& access, Executor& executor) const {
    for (const auto& [id, buffer] : buffers_) {
      executor.bind(id, reinterpret_cast<std::uint64_t>(access.span<std::byte>(buffer).data()));
    }
    for (const auto& [id, image] : images_) executor.bind(id, access.surface(image));
  }

 private:
  template <class Shared>
  Shared& listed(Shared& resource) {
    all_.emplace_back(resource);
    return resource;
  }

  std::map<ResourceId, Buffer> buffers_;
  std::map<ResourceId, Image> images_;
  std::vector<tandem::ResourceRef> all_;
};

}  // namespace app::cuda
