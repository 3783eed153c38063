#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <string>
#include <system_error>
#include <utility>

namespace app {

/// Throws errno as a std::system_error unless the system call has succeeded.
inline void check_errno(bool succeeded, const char* what = "a system call failed") {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Throws errno if the call that returned `descriptor` has failed.
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {
    check_errno(descriptor >= 0, "cannot open a file descriptor");
  }
  Descriptor(Descriptor&& other) noexcept : descriptor_(other.release()) {}
  ~Descriptor() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  static Descriptor duplicate(int other) { return Descriptor(fcntl(other, F_DUPFD_CLOEXEC, 0)); }

  [[nodiscard]] int get() const { return descriptor_; }
  /// Returns a path that opens the same file in this process, even if that has no name.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

}  // namespace app
