#include "ui/recovery/loss_handler.hpp"

#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <utility>

namespace app {
namespace {

std::mutex handling;
std::function<void(const DeviceLoss&)> newest;
unsigned handlers = 0;

void watch(const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any alarm;
  const auto sleep = [&] {
    return !alarm.wait_for(lock, stop, std::chrono::milliseconds(500),
                           [&] { return stop.stop_requested(); });
  };
  // A main thread that still runs meets the loss by itself during the second sleep.
  while (sleep()) {
    if (lost_device() && sleep()) handle_device_loss();
  }
}

}  // namespace

void handle_device_loss() noexcept {
  const std::optional<DeviceLoss> loss = lost_device();
  if (!loss) return;
  // This is never unlocked, so a second thread that finds the same loss waits here for the end.
  handling.lock();
  try {
    std::cerr << "tandem: " << loss->reason << '\n';
    if (newest) newest(*loss);
  } catch (const std::exception& error) {
    std::cerr << "tandem: " << error.what() << '\n';
  }
  std::cout.flush();
  std::_Exit(1);
}

DeviceLossHandler::DeviceLossHandler(std::function<void(const DeviceLoss&)> last_step) {
  const std::scoped_lock lock(handling);
  previous_ = std::exchange(newest, std::move(last_step));
  if (handlers++ == 0) thread_ = std::jthread(watch);
}

DeviceLossHandler::~DeviceLossHandler() {
  handle_device_loss();
  const std::scoped_lock lock(handling);
  newest = std::move(previous_);
  --handlers;
}

}  // namespace app
