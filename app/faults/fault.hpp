#pragma once

// A lost device is no exception: CUDA stays unusable until the process restarts, and destructors
// would wait for signals that will never come. So the process ends, or replaces itself, in place.

#include <functional>
#include <string>

namespace app {

enum class Driver { cuda, gl, vulkan, all };

struct Fault {
  Driver driver;
  std::string reason;
};

/// Prints the reason, calls the newest FaultHandler, and exits with 1 if that returns.
[[noreturn]] void give_up(const Fault& fault) noexcept;

/// The last chance to act on a fault, while it lives. It may be called on another thread, but only
/// once the main thread has stopped making progress.
class FaultHandler {
 public:
  explicit FaultHandler(std::function<void(const Fault&)> handle);
  FaultHandler(const FaultHandler&) = delete;
  FaultHandler& operator=(const FaultHandler&) = delete;
  ~FaultHandler();

 private:
  std::function<void(const Fault&)> previous_;
};

}  // namespace app
