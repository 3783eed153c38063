#include "support/held_signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace app {
namespace {

struct Held {
  int signal;
  struct sigaction usual;
};

std::mutex mutex;
std::array<Held, 4> held{{{SIGINT}, {SIGTERM}, {SIGHUP}, {SIGQUIT}}};
std::atomic<int> holders = 0;
std::atomic<int> waiting = 0;

void deliver() {
  if (const int signal = waiting.exchange(0)) kill(getpid(), signal);
}

void note(int signal) {
  waiting = signal;
  if (holders == 0) deliver();  // The last holder went while this handler was starting.
}

}  // namespace

// sigaction fails only for an invalid signal.
HeldSignals::HeldSignals() {
  const std::scoped_lock lock(mutex);
  if (holders++ != 0) return;
  struct sigaction noting{};
  noting.sa_handler = note;
  noting.sa_flags = SA_RESTART;
  for (auto& [signal, usual] : held) {
    sigaction(signal, nullptr, &usual);
    if (usual.sa_handler != SIG_IGN) sigaction(signal, &noting, nullptr);
  }
}

HeldSignals::~HeldSignals() {
  const std::scoped_lock lock(mutex);
  if (holders == 1) {
    for (const auto& [signal, usual] : held) sigaction(signal, &usual, nullptr);
  }
  if (--holders == 0) deliver();
}

bool HeldSignals::any_waiting() { return waiting != 0; }

}  // namespace app
