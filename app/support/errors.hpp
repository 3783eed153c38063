#pragma once

#include <stdexcept>

namespace app {

/// Wrong arguments or input: exit code 2.
struct InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The backend cannot run on this machine: exit code 3.
struct Unavailable : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace app
