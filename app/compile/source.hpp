#pragma once

// Turns a pass's description into one self-contained source text.

#include <stdexcept>
#include <string>

#include "plan/plan.hpp"
#include "support/errors.hpp"

namespace app {

enum class Math { fast, precise };

enum class Language { cuda, gl, vulkan };

struct Target {
  Language language = Language::cuda;
  Math math = Math::fast;
  bool subgroups = true;
  unsigned warp_size = 32;
  bool atomics64 = true;
};

std::string kernel_source(const Plan& plan, const Kernel& kernel, const Target& target);

/// Returns the name of the __global__ function of a kernel that is not a user's native one. A
/// dialect kernel's has a suffix, so that a pass may share its name with a keyword or a built-in
/// function.
std::string cuda_entry_name(const Kernel& kernel);

inline bool is_users_native(const Kernel& kernel) { return kernel.checked && kernel.body.empty(); }

/// Native CUDA indexes raw pointers, which cannot be checked.
inline bool is_checked_in_cuda(const Kernel& kernel) {
  return kernel.checked && !kernel.body.empty();
}

struct DrawingSource {
  std::string vertex;
  std::string fragment;
};

DrawingSource drawing_source(const Plan& plan, const Drawing& drawing);

/// A compiler refused a source. The message holds its log.
struct CompileError : std::runtime_error {
  CompileError(const std::string& label, const std::string& log)
      : runtime_error("'" + label + "' does not compile:\n" + log) {}
};

/// A native source does not fit its pass.
struct PassMismatch : InputError {
  PassMismatch(const std::string& file, const Kernel& kernel, const std::string& why)
      : InputError(file + ": does not fit the pass '" + kernel.pass.label + "': " + why) {}
};

}  // namespace app
