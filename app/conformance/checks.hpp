#pragma once

#include "conformance/kernels.hpp"
#include "verify/verifier.hpp"

namespace app::conformance {

/// One way of sharing, under test.
struct Rig {
  const Verifier& verifier;
  std::string backend;
  Sharing& sharing;
  const Kernels& kernels;

  void check(const std::string& name, const std::function<std::vector<Measure>()>& measure) const {
    verifier.check("conformance", name, backend, measure);
  }
};

/// Checks every kind and format in both directions, and returns its rows of the matrix.
std::string check_matrix(const Rig& rig);
std::string matrix_heading();

/// Checks that no frame is stale or torn, and that this check notices a missing wait.
void check_stamps(const Rig& rig);

/// Checks that creating and destroying resources leaks nothing and closes nothing unrelated.
void check_lifetimes(const Rig& rig, unsigned cycles);

/// Checks a failed import and a lost signal, which only the Vulkan half can meet.
void check_failures(const Rig& rig);

}  // namespace app::conformance
