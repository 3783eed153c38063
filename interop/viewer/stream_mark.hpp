#pragma once

#include <tandem/handle.hpp>

#include <memory>
#include <vector>

namespace tandem::viewer {

/// An event that remembers its device.
class StreamMark {
 public:
  StreamMark() = default;
  StreamMark(StreamMark&&) = default;
  StreamMark& operator=(StreamMark&&) = default;
  /// Waits for the marked work, which may still use memory that is about to be freed.
  ~StreamMark() {
    if (event_.get() != nullptr) discard(cudaEventSynchronize(event_.get()));
  }

  /// Marks the work queued so far. `device` is the current device and the stream's.
  void record(cudaStream_t stream, int device) {
    if (event_.get() == nullptr || device != device_)
      check(cudaEventCreateWithFlags(event_.put(), cudaEventDisableTiming));
    device_ = device;
    check(cudaEventRecord(event_.get(), stream));
  }

  /// Makes the stream's later work wait for the marked work.
  void precede(cudaStream_t stream) const {
    if (event_.get() != nullptr) check(cudaStreamWaitEvent(stream, event_.get()));
  }

  /// Work that has failed counts as finished.
  [[nodiscard]] bool is_finished() const {
    if (event_.get() == nullptr) return true;
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status == cudaErrorNotReady) return false;
    discard(status);
    return true;
  }

 private:
  UniqueEvent event_;
  int device_ = 0;
};

/// Objects that live until some queued work has finished. Destroying this waits for that work.
struct PendingRelease {
  std::vector<std::shared_ptr<const void>> objects;
  StreamMark mark;
};

}  // namespace tandem::viewer
