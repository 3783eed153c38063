#pragma once

#include <tandem/error.hpp>

namespace tandem::detail {

/// Makes a CUDA device current for a while. It serves destructors too, so it throws nothing: a
/// failure shows in the next CUDA call.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal) noexcept : previous_(ordinal) {
    discard(cudaGetDevice(&previous_));
    switched_ = previous_ != ordinal;
    if (switched_) discard(cudaSetDevice(ordinal));
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (switched_) discard(cudaSetDevice(previous_));
  }

 private:
  int previous_;
  bool switched_ = false;
};

inline void finish_cuda_work(int ordinal) noexcept {
  const DeviceScope scope(ordinal);
  discard(cudaDeviceSynchronize());
}

}  // namespace tandem::detail
