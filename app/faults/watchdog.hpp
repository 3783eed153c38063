#pragma once

#include <optional>
#include <thread>

#include "faults/fault.hpp"

namespace app {

/// Gives up on a fault even if the main thread is stuck inside a driver, waiting for the work that
/// failed. It asks a few times a second, and once more as it is destroyed.
class Watchdog {
 public:
  /// Called on any thread.
  using Probe = std::function<std::optional<Fault>()>;

  explicit Watchdog(Probe probe);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { check(); }

  /// Asks now, on this thread.
  void check() const noexcept;

 private:
  void patrol(const std::stop_token& stop) const;

  Probe probe_;
  std::jthread thread_;
};

}  // namespace app
