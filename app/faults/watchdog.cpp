#include "faults/watchdog.hpp"

#include <condition_variable>
#include <mutex>

namespace app {

Watchdog::Watchdog(Probe probe)
    : probe_(std::move(probe)), thread_([this](const std::stop_token& stop) { patrol(stop); }) {}

void Watchdog::check() const noexcept {
  if (const std::optional<Fault> fault = probe_()) give_up(*fault);
}

void Watchdog::patrol(const std::stop_token& stop) const {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any alarm;
  const auto nap = [&] {
    return !alarm.wait_for(lock, stop, std::chrono::milliseconds(500),
                           [&] { return stop.stop_requested(); });
  };
  while (nap()) {
    // A main thread that still runs meets the fault by itself within another nap.
    if (probe_() && nap()) check();
  }
}

}  // namespace app
