// GL and CUDA each have their own memory, perhaps on different devices. What one has changed and
// the other needs goes through the host.

#include <format>

#include "backends/ferry.hpp"
#include "backends/ledger.hpp"
#include "backends/routes/gl_with_cuda.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

class GlCudaCopy final : public GlWithCuda {
 public:
  GlCudaCopy(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.any_gl(), cuda_device_for_copies(devices).ordinal, setup),
        ledger_(setup.plan, gl_stage().placement()),
        copies_(cuda::stream_on(cuda_device_for_copies(devices).ordinal)) {
    tandem::check(cudaEventCreateWithFlags(reached_.put(), cudaEventDisableTiming));
    for (const ResourceId id : gl_stage().placement().shared()) {
      executor().allocate(id);
      // What an earlier backend has left is current only on the side that writes it.
      const Resource& resource = setup.plan.resources[id];
      if (resource.persists()) ledger_.note_write(id, writer_of(id));
    }
  }

  ~GlCudaCopy() override {
    tandem::discard(cudaStreamSynchronize(copies_.get()));
    drain();
  }

  void run(const Frame& frame) override {
    const Ledger::Moves moves = ledger_.moves_for(frame);
    const bool timed = gl_stage().options().timed;
    if (frame.position.first) bytes_copied_ = 0;
    gl_stage().device().make_current();
    move(moves.before_draws, &Ferry::to_graphics);
    gl_stage().begin_frame(frame);
    glFlush();  // so that GL draws, and takes the time, while the host waits for CUDA
    move(moves.before_kernels, &Ferry::to_cuda);
    if (!moves.before_kernels.empty()) order(copies_.get(), executor().stream());
    executor().launch(frame.dispatches);
    order(executor().stream(), copies_.get());
    if (timed) downloads_.start();
    move(moves.after_kernels, &Ferry::to_graphics);
    if (timed) downloads_.stop();
    // With no copy to wait for, nothing else would keep the host from running ever further ahead.
    if (moves.after_kernels.empty()) executor().finish();
    gl_stage().end_frame(frame);
  }

  void fill(ResourceId id, const ExternalMemory& source) override {
    Backend::fill(id, source);
    ledger_.note_write(id, Memory::graphics);
  }

  [[nodiscard]] std::size_t bytes_copied() const override { return bytes_copied_; }

 private:
  void order(cudaStream_t first, cudaStream_t then) {
    tandem::check(cudaEventRecord(reached_.get(), first));
    tandem::check(cudaStreamWaitEvent(then, reached_.get()));
  }

  void move(std::span<const ResourceId> ids, void (Ferry::*carry)(std::span<const ResourceId>)) {
    if (ids.empty()) return;
    if (!ferry_) ferry_.emplace(gl_stage(), executor(), copies_.get());
    std::invoke(carry, *ferry_, ids);
    for (const ResourceId id : ids) bytes_copied_ += gl_stage().plan().resources[id].bytes();
  }

  Memory writer_of(ResourceId id) {
    const Traffic& traffic = gl_stage().placement().traffic(id);
    return traffic.filled || (traffic.drawn_to && !traffic.kernel_writes) ? Memory::graphics
                                                                          : Memory::cuda;
  }

  ResourceMemory& memory_for(ResourceId id, Use use) override {
    if (gl_stage().placement().home(id) != Home::shared) return CudaBackend::memory_for(id, use);
    if (use == Use::write) ledger_.note_write(id, writer_of(id));
    if (ledger_.is_current(id, Memory::cuda)) return executor().storage();
    return gl_stage();
  }

  /// Kernels and copies can hide behind the last frame's drawing, but the copies still count.
  void separate_hand_over(Timing& timing) override {
    CudaBackend::separate_hand_over(timing);
    timing.hand_over = std::max(timing.hand_over, downloads_.take());
  }

  Ledger ledger_;
  /// On the kernels' stream, a copy would start their timer before the GPU has switched to CUDA.
  tandem::UniqueStream copies_;
  tandem::UniqueEvent reached_;
  cuda::Stopwatch downloads_{copies_.get()};
  std::optional<Ferry> ferry_;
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

Route gl_cuda_copy_route() {
  return {.name = "gl-cuda-copy",
          .summary = "OpenGL draws on any device, CUDA computes; copies through pinned host memory",
          .draws = Api::gl,
          .cuda = true,
          .copies = true,
          .open = open,
          .construct = construct<GlCudaCopy>};
}

}  // namespace app
