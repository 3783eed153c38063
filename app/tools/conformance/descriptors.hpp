#pragma once

#include <fcntl.h>

#include <filesystem>
#include <system_error>

namespace app::conformance {

inline std::ptrdiff_t count_open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

/// Returns a descriptor that no GPU API exported. The caller closes it.
inline int open_unrelated_descriptor() {
  const int descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "/dev/null");
  return descriptor;
}

}  // namespace app::conformance
