#include "ui/recovery/termination.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace app {
namespace {

constexpr std::chrono::seconds grace(3);

std::atomic<int> received = 0;
std::atomic<bool> watching = false;
/// A POSIX semaphore, because a signal handler may post it.
sem_t wakeup;

void note(int signal) {
  // SA_RESETHAND would not do, since a driver may save and restore this handler without its flags.
  std::signal(signal, SIG_DFL);
  received = signal;
  if (!watching) kill(getpid(), signal);
  sem_post(&wakeup);
}

}  // namespace

// These calls fail only for invalid arguments, and sem_wait also if a signal interrupts it.
TerminationWatch::TerminationWatch(std::function<void()> wake) {
  sem_init(&wakeup, 0, 0);
  watching = true;
  thread_ = std::jthread([wake = std::move(wake)] {
    while (sem_wait(&wakeup) != 0) {
    }
    if (received == 0) return;
    wake();
    const auto end = std::chrono::steady_clock::now() + grace;
    while (watching && std::chrono::steady_clock::now() < end)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(getpid(), received);
  });
  struct sigaction noting{};
  noting.sa_handler = note;
  noting.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction usual{};
    sigaction(signal, nullptr, &usual);
    if (usual.sa_handler != SIG_IGN) sigaction(signal, &noting, nullptr);
  }
}

TerminationWatch::~TerminationWatch() {
  watching = false;
  sem_post(&wakeup);
}

bool TerminationWatch::requested() { return received != 0; }

}  // namespace app
