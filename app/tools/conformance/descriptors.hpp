#pragma once

#include <filesystem>

#include "support/descriptor.hpp"

namespace app::conformance {

inline std::ptrdiff_t count_open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

/// Returns a descriptor that no GPU API exported. The caller closes it.
inline int open_unrelated_descriptor() {
  return Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).release();
}

}  // namespace app::conformance
