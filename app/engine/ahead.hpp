#pragma once

#include <variant>

#include "backends/routes/routes.hpp"
#include "support/parallel.hpp"

namespace app {

/// Compiles kernels on other cores, in the order given, before their backends ask for them. Errors
/// are left for those backends to meet.
class CompileAhead {
 public:
  explicit CompileAhead(Devices& devices) : devices_(devices) {}

  void add(const Route& route, const Plan& plan, const RunOptions& options);

 private:
  Devices& devices_;
  /// By source text. The binaries go to the compilers' cache, and finished jobs are dropped.
  std::map<std::string, Job<std::monostate>> cuda_jobs_;
};

}  // namespace app
