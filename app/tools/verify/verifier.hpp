#pragma once

#include "backends/registry.hpp"
#include "scenes/builtin/reference.hpp"
#include "tools/verify/report.hpp"

namespace app {

using Measuring = std::function<std::vector<Measure>()>;

/// Holds what every suite of checks works with.
struct Verifier {
  Devices& devices;
  Report& report;
  /// These were asked for and can run.
  std::vector<const BackendInfo*> backends;

  /// Runs one check and reports it. A measure past its limit, an exception or a driver's complaint
  /// fails it.
  void check(const std::string& suite, const std::string& name, const std::string& backend,
             const Measuring& measure) const;

  /// Does the same in two parts: `run` uses the GPU now, and what it returns measures the outcome
  /// on another core, while later checks run.
  void check_later(const std::string& suite, const std::string& name, const std::string& backend,
                   const std::function<Measuring()>& run) const;
};

}  // namespace app
