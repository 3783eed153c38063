#pragma once

// With TANDEM_REQUIRE_CUDA=1 in the environment, a test that skips fails, unless it skips with
// SKIP_INAPPLICABLE(). A test that leaves out the backends that cannot run asks runs_here().

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "backends/routes/routes.hpp"

namespace app {

inline constexpr std::string_view inapplicable_prefix = "This test does not apply here: ";

/// Skips a test for a reason that no working CUDA would remove.
#define SKIP_INAPPLICABLE() GTEST_SKIP() << ::app::inapplicable_prefix

inline bool cuda_required() {
  const char* value = std::getenv("TANDEM_REQUIRE_CUDA");
  return value != nullptr && std::string_view(value) == "1";
}

/// Throws if the backend, which cannot run, is a CUDA backend and CUDA is required.
inline void refuse_if_required(const Route& route, const std::string& obstacle) {
  if (route.cuda && cuda_required())
    throw std::runtime_error("CUDA is required, but " + route.name + " cannot run: " + obstacle);
}

inline bool runs_here(const Route& route, Devices& devices) {
  const auto obstacle = obstacle_to(route, devices);
  if (obstacle) refuse_if_required(route, *obstacle);
  return !obstacle;
}

}  // namespace app
