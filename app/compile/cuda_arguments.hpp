#pragma once

#include "compile/source.hpp"
#include "plan/frame.hpp"

namespace app {

/// The byte offsets within a CUDA kernel's one parameter. It holds the address of a checked
/// kernel's BoundsViolation, a pointer or surface for each binding, the arguments, and a checked
/// kernel's length for each binding.
class CudaArgumentLayout {
 public:
  explicit CudaArgumentLayout(const Kernel& kernel) : kernel_(kernel) {}

  [[nodiscard]] std::size_t binding(std::size_t slot) const {
    return 8 * (slot + (checked_ ? 1 : 0));
  }
  [[nodiscard]] std::size_t argument(std::size_t index) const {
    return binding(count_) + 4 * index;
  }

  /// Returns the parameter for a dispatch of the kernel. `handles` has the pointer or surface of
  /// each resource, and `reports` is the GPU's address of the plan's bounds reports.
  [[nodiscard]] std::vector<std::byte> pack(const Plan& plan, const Dispatch& dispatch,
                                            std::span<const std::uint64_t> handles,
                                            std::uint64_t reports) const;

 private:
  const Kernel& kernel_;
  bool checked_ = is_checked_in_cuda(kernel_);
  std::size_t count_ = kernel_.pass.bindings.size();
};

}  // namespace app
