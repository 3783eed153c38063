#pragma once

// Why interop cannot work on a machine. The library's own errors are worded here too.

#include <tandem/facts.hpp>

namespace tandem::diagnosis {

enum class Problem {
  // CUDA as a whole
  no_driver,
  driver_too_old,
  driver_mismatch,
  stub_driver,
  no_gpu,
  cuda_does_not_start,
  // CUDA_VISIBLE_DEVICES
  devices_hidden,
  devices_invalid,
  devices_reordered,
  devices_by_uuid,
  graphics_gpu_hidden,
  // One GPU
  gpu_too_old,
  compute_prohibited,
  compute_exclusive,
  gpu_unavailable,
  mig,
  tcc,
  memory_exhausted,
  // Graphics drivers
  no_graphics_driver,
  no_graphics_libraries,
  manifest_missing,
  manifest_hidden,
  manifest_unreadable,
  library_missing,
  dependency_missing,
  library_broken,
  // Graphics beside CUDA
  graphics_on_other_gpu,
  graphics_in_software,
  wsl,
  several_gpus,
  // Attempts
  call_refused,  ///< Errors 304 and 999, which name no cause themselves.
  context_lost,
  crash,
  hang,
  unexplained,
};

struct Finding {
  Problem problem = Problem::unexplained;
  /// Each is one short phrase, without a full stop.
  std::string cause;
  std::string remedy;
  /// Whole sentences with what else there is to know. May be empty.
  std::string detail;
  /// What it stands in the way of, wholly or in part. Nothing, if it is only worth knowing.
  std::vector<Ability> blocks;

  [[nodiscard]] bool is_note() const { return blocks.empty(); }
  [[nodiscard]] bool blocks_any(const std::vector<Ability>& needs) const;
  [[nodiscard]] std::string line() const { return cause + ": " + remedy; }
};

/// A pure function. Root causes come before their consequences, and notes last. Every failed
/// attempt is blocked by at least one finding, and a healthy machine has none.
std::vector<Finding> diagnose(const Facts& facts);

/// What a status means when nothing else is known, for those that point at the machine.
std::optional<Finding> explain(cudaError_t status);

/// Whether the driver can run the runtime. An older minor version can.
bool compatible(const Cuda& cuda);

/// "13.0" for 13000.
std::string cuda_version_text(int version);

/// The enumerator's name.
std::string_view name_of(Problem problem);

}  // namespace tandem::diagnosis
