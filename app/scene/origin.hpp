#pragma once

#include <filesystem>
#include <optional>

#include "scene/parameters.hpp"

namespace app {

/// Why a scene cannot run in one of the two languages.
struct Gap {
  std::string reason;
  /// The source is there but wrong, rather than left out.
  bool broken = false;

  /// The reason, without a compiler's log.
  [[nodiscard]] std::string summary() const { return reason.substr(0, reason.find('\n')); }
};

/// How `tandem verify` compares the backends on a scene that has no reference.
struct CrossCheck {
  std::vector<Setting> settings;
  unsigned steps = 10;
  double tolerance = 1e-4;
  /// Whether two runs on one backend give the same bits.
  bool repeatable = true;
};

/// What a scene from a folder has beyond a built-in one.
struct Origin {
  /// Absolute. Two scenes from one folder are versions of each other.
  std::filesystem::path folder;
  CrossCheck cross_check;
  std::optional<Gap> no_cuda;
  std::optional<Gap> no_glsl;
};

}  // namespace app
