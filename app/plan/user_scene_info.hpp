#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "plan/parameters.hpp"

namespace app {

/// Why a scene cannot run in one of the two languages.
struct MissingLanguage {
  std::string reason;
  /// The source is there but wrong, rather than left out.
  bool broken = false;

  /// Returns the reason, without a compiler's log.
  [[nodiscard]] std::string summary() const { return reason.substr(0, reason.find('\n')); }
};

/// How `tandem verify` compares one resource. What is unset follows the scene's tolerances.
struct ResourceTolerance {
  std::optional<double> tolerance;
  std::optional<double> element_tolerance;
  /// The fraction of the values that may differ by any amount.
  std::optional<double> outliers;
  bool unordered = false;
  bool ignore = false;
};

/// How far two runs of a scene may differ.
struct Tolerances {
  /// The relative L2 difference allowed in each resource.
  double tolerance = 1e-4;
  /// The relative difference allowed in any one value. Unset, it follows `tolerance`.
  std::optional<double> element_tolerance;
  bool compare_picture = true;
  std::map<std::string, ResourceTolerance> resources;

  [[nodiscard]] ResourceTolerance of(const std::string& resource) const {
    const auto found = resources.find(resource);
    return found == resources.end() ? ResourceTolerance{} : found->second;
  }
};

inline constexpr unsigned most_verified_steps = 1000000;

/// What `tandem verify` runs where it has no reference, and how it compares the results.
struct CrossCheck {
  std::vector<Setting> settings;
  unsigned steps = 10;
  Tolerances tolerances;
  /// Two runs on one backend give the same bits.
  bool repeatable = true;
};

/// What a scene from a folder has beyond a built-in one.
struct UserSceneInfo {
  /// The path is absolute. Two scenes from one folder are versions of each other.
  std::filesystem::path folder;
  CrossCheck cross_check;
  std::optional<MissingLanguage> no_cuda;
  std::optional<MissingLanguage> no_glsl;
  /// Why a backend that launches CUDA kernels from Vulkan cannot run the scene, if it cannot.
  std::optional<std::string> no_inline_kernels;
};

}  // namespace app
