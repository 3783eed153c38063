#pragma once

#include <thread>

#include "devices/device_loss.hpp"

namespace app {

/// Ends the process once a device is lost, after printing the reason and calling `last_step`, which
/// may restart the program instead. A loss is noticed when the handler is destroyed, or on its own
/// thread if the main thread is stuck in a driver. Only the newest handler acts.
class DeviceLossHandler {
 public:
  explicit DeviceLossHandler(std::function<void(const DeviceLoss&)> last_step = {});

  ~DeviceLossHandler();

 private:
  std::function<void(const DeviceLoss&)> previous_;
  std::jthread thread_;
};

/// Has the newest handler act now if a device is lost. Calling this before an exception destroys
/// the backend spares destructors from waiting for work that will never end.
void handle_device_loss() noexcept;

}  // namespace app
