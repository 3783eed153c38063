#pragma once

// A lost device is a state of the process: CUDA stays unusable until the process restarts. The code
// that meets the loss records it here and throws, and the command decides what happens next.

#include <functional>
#include <list>
#include <optional>
#include <string>

namespace app {

enum class Driver { cuda, gl, vulkan, all };

/// This is no std::exception, so that code which reports an error and carries on does not catch it.
struct DeviceLoss {
  Driver driver;
  std::string reason;
};

/// Records the loss, unless one is recorded already, and returns it for the caller to throw.
DeviceLoss record_device_loss(DeviceLoss loss);

/// Returns the recorded loss, after asking every probe. Any thread may call it.
std::optional<DeviceLoss> lost_device();

/// Lets lost_device() ask about a loss that no thread has met yet, because each may be stuck in a
/// driver that waits for the failed work. The probe is asked once more as it is destroyed.
class DeviceLossProbe {
 public:
  using Probe = std::function<std::optional<DeviceLoss>()>;

  explicit DeviceLossProbe(Probe probe);
  DeviceLossProbe(const DeviceLossProbe&) = delete;
  DeviceLossProbe& operator=(const DeviceLossProbe&) = delete;
  ~DeviceLossProbe();

 private:
  std::list<Probe>::iterator entry_;
};

}  // namespace app
