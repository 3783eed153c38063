// GL and CUDA each have their own memory, perhaps on different devices. What one has changed and
// the other needs goes through the host.

#include "backends/device_pair.hpp"
#include "backends/ferry.hpp"
#include "backends/ledger.hpp"
#include "backends/routes/gl_with_cuda.hpp"

namespace app {
namespace {

// The pair is a base, and the first, because the stage must not outlive its GL device.
class GlCudaCopy final : DevicePair, public GlWithCuda {
 public:
  GlCudaCopy(Devices& devices, const Plan& plan, const RunOptions& options)
      : DevicePair(devices),
        GlWithCuda(gl(), ordinal(), plan, options),
        ledger_(plan, stage().placement()),
        copies_(cuda::stream_on(ordinal())) {
    tandem::check(cudaEventCreateWithFlags(reached_.put(), cudaEventDisableTiming));
    for (const ResourceId id : stage().placement().shared()) executor()->allocate(id);
  }

  ~GlCudaCopy() override {
    tandem::discard(cudaStreamSynchronize(copies_.get()));
    settle();
  }

  void run(const Frame& frame) override {
    const Ledger::Moves moves = ledger_.moves_for(frame);
    const bool timed = stage().options().timed;
    if (frame.position.first) bytes_copied_ = 0;
    gl().make_current();
    move(moves.before_draws, &Ferry::to_graphics);
    stage().begin_frame(frame);
    glFlush();  // so that GL draws, and takes the time, while the host waits for CUDA
    move(moves.before_kernels, &Ferry::to_cuda);
    if (!moves.before_kernels.empty()) order(copies_.get(), executor()->stream());
    executor()->launch(frame.dispatches);
    order(executor()->stream(), copies_.get());
    if (timed) downloads_.start();
    move(moves.after_kernels, &Ferry::to_graphics);
    if (timed) downloads_.stop();
    // With no copy to wait for, nothing else would keep the host from running ever further ahead.
    if (moves.after_kernels.empty()) executor()->finish();
    stage().end_frame(frame);
  }

  [[nodiscard]] std::size_t bytes_copied() const override { return bytes_copied_; }

 private:
  void order(cudaStream_t first, cudaStream_t then) {
    tandem::check(cudaEventRecord(reached_.get(), first));
    tandem::check(cudaStreamWaitEvent(then, reached_.get()));
  }

  void move(std::span<const ResourceId> ids, void (Ferry::*carry)(std::span<const ResourceId>)) {
    if (ids.empty()) return;
    if (!ferry_) ferry_.emplace(stage(), *executor(), copies_.get());
    std::invoke(carry, *ferry_, ids);
    for (const ResourceId id : ids) bytes_copied_ += stage().plan().resources[id].bytes();
  }

  Memory memory_for(ResourceId id, Use use) override {
    if (stage().placement().home(id) != Home::shared) return Backend::memory_for(id, use);
    if (use == Use::write) ledger_.note_write(id, Memory::cuda);
    return ledger_.is_current(id, Memory::cuda) ? Memory::cuda : Memory::graphics;
  }

  /// Kernels and copies can hide behind the last frame's drawing, but the copies still count.
  double take_hand_over_time(double beyond_compute) override {
    return std::max(beyond_compute, downloads_.take());
  }

  Ledger ledger_;
  /// On the kernels' stream, a copy would start their timer before the GPU has switched to CUDA.
  tandem::UniqueStream copies_;
  tandem::UniqueEvent reached_;
  cuda::Stopwatch downloads_{copies_.get()};
  std::optional<Ferry> ferry_;
  std::size_t bytes_copied_ = 0;
};

}  // namespace

Route gl_cuda_copy_route() {
  return {.name = "gl-cuda-copy",
          .summary = "OpenGL draws on any device, CUDA computes; copies through pinned host memory",
          .draws = Api::gl,
          .cuda = true,
          .copies = true,
          .open = [](Devices& devices) { return DevicePair(devices).traits(); },
          .create = [](Devices& devices, const Plan& plan,
                       const RunOptions& options) -> std::unique_ptr<Backend> {
            return std::make_unique<GlCudaCopy>(devices, plan, options);
          }};
}

}  // namespace app
