#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace app {

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Throws errno if the call that returned `descriptor` has failed.
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {
    if (descriptor < 0)
      throw std::system_error(errno, std::generic_category(), "cannot open a file descriptor");
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  static Descriptor duplicate(int other) { return Descriptor(fcntl(other, F_DUPFD_CLOEXEC, 0)); }

  [[nodiscard]] int get() const { return descriptor_; }
  void release() { descriptor_ = -1; }

 private:
  int descriptor_;
};

}  // namespace app
