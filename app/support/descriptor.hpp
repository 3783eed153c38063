#pragma once

#include <fcntl.h>
#include <unistd.h>
#include <tandem/detail/descriptor.hpp>

#include <string>
#include <system_error>

namespace app {

/// Throws errno as a std::system_error unless the system call has succeeded.
inline void check_errno(bool succeeded, const char* what = "a system call failed") {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

/// Owns a file descriptor that is valid until it is moved or released.
class Descriptor : public tandem::detail::Descriptor {
 public:
  /// Throws errno if the call that returned `descriptor` has failed.
  explicit Descriptor(int descriptor) : tandem::detail::Descriptor(descriptor) {
    check_errno(descriptor >= 0, "cannot open a file descriptor");
  }

  static Descriptor duplicate(int other) { return Descriptor(fcntl(other, F_DUPFD_CLOEXEC, 0)); }

  /// Returns a path that opens the same file in this process, even if that has no name.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(get()); }
};

}  // namespace app
