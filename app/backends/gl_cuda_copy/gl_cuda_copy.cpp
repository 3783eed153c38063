// GL and CUDA each have their own memory, perhaps on different devices. What one has changed and
// the other needs goes through the host.

#include <format>

#include "backends/gl_cuda_copy/host_copy_ring.hpp"
#include "backends/gl_cuda_copy/stale_copy_tracker.hpp"
#include "backends/gl_with_cuda.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

class GlCudaCopy final : public GlWithCuda {
 public:
  GlCudaCopy(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.any_gl(), cuda_device_for_copies(devices).ordinal, setup),
        tracker_(setup.plan, gl_renderer().locations()),
        copies_(cuda::stream_on(cuda_device_for_copies(devices).ordinal)) {
    tandem::check(cudaEventCreateWithFlags(reached_.put(), cudaEventDisableTiming));
    for (const ResourceId id : gl_renderer().locations().shared()) {
      executor().allocate(id);
      // What an earlier backend has left is current only on the side that writes it.
      const Resource& resource = setup.plan.resources[id];
      if (resource.persists()) tracker_.note_write(id, writer_of(id));
    }
  }

  ~GlCudaCopy() override {
    tandem::discard(cudaStreamSynchronize(copies_.get()));
    drain();
  }

  void run(const Frame& frame) override {
    const StaleCopyTracker::Moves moves = tracker_.moves_for(frame);
    const bool timed = gl_renderer().options().timed;
    if (frame.position.first) bytes_copied_ = 0;
    gl_renderer().device().make_current();
    move(moves.before_draws, &HostCopyRing::to_graphics);
    gl_renderer().begin_frame(frame);
    glFlush();  // so that GL draws, and takes the time, while the host waits for CUDA
    move(moves.before_kernels, &HostCopyRing::to_cuda);
    if (!moves.before_kernels.empty()) order(copies_.get(), executor().stream());
    executor().launch(frame.dispatches);
    order(executor().stream(), copies_.get());
    if (timed) downloads_.start();
    move(moves.after_kernels, &HostCopyRing::to_graphics);
    if (timed) downloads_.stop();
    // With no copy to wait for, nothing else would keep the host from running ever further ahead.
    if (moves.after_kernels.empty()) executor().finish();
    gl_renderer().end_frame(frame);
  }

  void fill(ResourceId id, const ExternalMemory& source) override {
    Backend::fill(id, source);
    tracker_.note_write(id, MemorySide::graphics);
  }

  [[nodiscard]] std::size_t bytes_copied() const override { return bytes_copied_; }

 private:
  void order(cudaStream_t first, cudaStream_t then) {
    tandem::check(cudaEventRecord(reached_.get(), first));
    tandem::check(cudaStreamWaitEvent(then, reached_.get()));
  }

  void move(std::span<const ResourceId> ids,
            void (HostCopyRing::*carry)(std::span<const ResourceId>)) {
    if (ids.empty()) return;
    if (!ring_) ring_.emplace(gl_renderer(), executor(), copies_.get());
    std::invoke(carry, *ring_, ids);
    for (const ResourceId id : ids) bytes_copied_ += gl_renderer().plan().resources[id].bytes();
  }

  MemorySide writer_of(ResourceId id) {
    const Accessors& accessors = gl_renderer().locations().accessors(id);
    return accessors.filled || (accessors.drawn_to && !accessors.kernel_writes)
               ? MemorySide::graphics
               : MemorySide::cuda;
  }

  ResourceMemory& memory_for(ResourceId id, Use use) override {
    if (gl_renderer().locations().location(id) != Location::shared)
      return CudaBackend::memory_for(id, use);
    if (use == Use::write) tracker_.note_write(id, writer_of(id));
    if (tracker_.is_current(id, MemorySide::cuda)) return executor().storage();
    return gl_renderer();
  }

  /// Kernels and copies can hide behind the last frame's drawing, but the copies still count.
  void separate_hand_over(Timing& timing) override {
    CudaBackend::separate_hand_over(timing);
    timing.hand_over = std::max(timing.hand_over, downloads_.take());
  }

  StaleCopyTracker tracker_;
  /// On the kernels' stream, a copy would start their timer before the GPU has switched to CUDA.
  tandem::UniqueStream copies_;
  tandem::UniqueEvent reached_;
  cuda::Stopwatch downloads_{copies_.get()};
  std::optional<HostCopyRing> ring_;
  std::size_t bytes_copied_ = 0;
};

/// Returns what fits both devices. The class is OpenGL's, so that scenes start at a size it can
/// draw.
DeviceTraits open(Devices& devices) {
  const tandem::CudaDevice device = cuda_device_for_copies(devices);
  DeviceTraits traits = cuda::traits_of(device.ordinal, devices.any_gl().traits());
  if (devices.any_gl().uuid() == device.uuid) return traits;
  traits.name = std::format("{} + {}", device.name, traits.name);
  cudaDeviceProp properties{};
  tandem::check(cudaGetDeviceProperties(&properties, device.ordinal));
  if (traits.memory_bytes == 0 || traits.memory_bytes > properties.totalGlobalMem)
    traits.memory_bytes = properties.totalGlobalMem;
  return traits;
}

}  // namespace

tandem::CudaDevice cuda_device_for_copies(Devices& devices) {
  const std::vector<tandem::CudaDevice> all = tandem::cuda_devices();
  const std::optional<tandem::Uuid> uuid =
      devices.chosen() ? devices.chosen() : devices.any_gl().uuid();
  const auto found =
      std::ranges::find_if(all, [&](const auto& device) { return device.uuid == uuid; });
  if (found != all.end()) return *found;
  if (devices.chosen() && uuid)
    throw Unavailable(std::format("device {} is not a CUDA device", tandem::to_string(*uuid)));
  return all.front();
}

BackendInfo gl_cuda_copy_backend() {
  return {.name = "gl-cuda-copy",
          .summary = "OpenGL draws on any device, CUDA computes; copies through pinned host memory",
          .draws = Api::gl,
          .cuda = true,
          .copies = true,
          .open = open,
          .construct = construct<GlCudaCopy>};
}

}  // namespace app
