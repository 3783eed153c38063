#pragma once

#include <set>

#include "compile/cuda_arguments.hpp"
#include "compile/native/debug_info.hpp"

namespace app::native {

/// Says how a native source does not fit its pass, and what to change.
struct Mismatch : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Gives the pass's buffers, images and arguments to a kernel's variables, by name. Its functions
/// throw a Mismatch.
class Matcher {
 public:
  Matcher(const Plan& plan, const Kernel& kernel) : plan_(plan), kernel_(kernel) {}

  /// Each parameter's offset is its place in the kernel's block of parameters.
  std::vector<CudaField> match_parameters(const std::vector<Variable>& parameters);
  /// Returns what fills a __constant__ variable, which host code would have done.
  CudaConstant match_constant(const std::string& symbol, const Variable& variable);
  /// Refuses a key of the pass's `bind` that no variable has asked for.
  void require_binds_used() const;

 private:
  /// Returns the name in the pass for a variable such as "n" or "settings.gain", or empty.
  std::string name_in_pass(const std::string& path, const std::vector<Variable>& siblings);
  void match(const Variable& variable, const std::string& path, std::size_t offset,
             const std::vector<Variable>& siblings, std::vector<CudaField>& fields);
  void match_in_order(const Variable& arguments, std::vector<CudaField>& fields) const;
  [[noreturn]] void refuse_unknown(const Variable& variable, const std::string& path) const;

  const Plan& plan_;
  const Kernel& kernel_;
  std::string noun_ = "parameter";
  std::set<std::string> used_binds_;
};

}  // namespace app::native
