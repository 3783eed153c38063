#pragma once

// With TANDEM_REQUIRE_CUDA=1 in the environment, a test that skips fails, unless it skips with
// SKIP_INAPPLICABLE(). A test that leaves out the backends that cannot run asks runs_here().

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "backends/registry.hpp"

namespace app {

inline constexpr std::string_view inapplicable_prefix = "This test does not apply here: ";

/// Skips a test for a reason that no working CUDA would remove.
#define SKIP_INAPPLICABLE() GTEST_SKIP() << ::app::inapplicable_prefix

inline bool cuda_required() {
  const char* value = std::getenv("TANDEM_REQUIRE_CUDA");
  return value != nullptr && std::string_view(value) == "1";
}

/// Throws if the backend, which cannot run, is a CUDA backend and CUDA is required.
inline void refuse_if_required(const BackendInfo& backend_info, const std::string& obstacle) {
  if (backend_info.cuda && cuda_required())
    throw std::runtime_error("CUDA is required, but " + backend_info.name +
                             " cannot run: " + obstacle);
}

inline bool runs_here(const BackendInfo& backend_info, Devices& devices) {
  const auto obstacle = obstacle_to(backend_info, devices);
  if (obstacle) refuse_if_required(backend_info, *obstacle);
  return !obstacle;
}

}  // namespace app
