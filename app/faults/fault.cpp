#include "faults/fault.hpp"

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <utility>

namespace app {
namespace {

std::mutex handling;
std::function<void(const Fault&)> handler;

}  // namespace

void give_up(const Fault& fault) noexcept {
  // Never released: a second thread that finds the same fault waits here for the end.
  handling.lock();
  try {
    std::cerr << "tandem: " << fault.reason << '\n';
    if (handler) handler(fault);
  } catch (const std::exception& error) {
    std::cerr << "tandem: " << error.what() << '\n';
  }
  std::cout.flush();
  std::_Exit(1);
}

FaultHandler::FaultHandler(std::function<void(const Fault&)> handle) {
  const std::scoped_lock lock(handling);
  previous_ = std::exchange(handler, std::move(handle));
}

FaultHandler::~FaultHandler() {
  const std::scoped_lock lock(handling);
  handler = std::move(previous_);
}

}  // namespace app
