#pragma once

#include "engine/simulation.hpp"
#include "support/parallel.hpp"

namespace app {

/// Compiles kernels on other cores, in the order given, before their backends ask for them. Errors
/// are left for those backends to meet.
class CompileAhead {
 public:
  explicit CompileAhead(Devices& devices) : devices_(devices) {}

  void add(const BackendInfo& backend_info, const Plan& plan, const RunOptions& options);
  /// Adds every built-in scene for the running backend, so that the first switch to each is as
  /// quick as later ones. It adds nothing on software drivers, which have no core to spare.
  void add_built_in_scenes(const Simulation& running);

 private:
  const BackendInfo* scenes_added_for_ = nullptr;
  Devices& devices_;
  /// The keys are source texts. The binaries go to the compilers' cache, and finished jobs are
  /// dropped.
  std::map<std::string, Job<void>> cuda_jobs_;
};

}  // namespace app
