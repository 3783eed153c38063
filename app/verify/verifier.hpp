#pragma once

#include "backends/routes/routes.hpp"
#include "reference/case.hpp"
#include "verify/report.hpp"

namespace app {

/// What every suite of checks works with.
struct Verifier {
  Devices& devices;
  Report& report;
  /// Those that were asked for and can run.
  std::vector<const Route*> routes;

  /// Runs one check and reports it. A measure past its limit, an exception or a driver's complaint
  /// fails it.
  void check(const std::string& suite, const std::string& name, const std::string& backend,
             const std::function<std::vector<Measure>()>& measure) const;
};

/// Runs the case on every route, against its reference and against the first route.
void verify_case(const Verifier& verifier, const Scene& scene, const Case& test);

/// Verifies the scene's cases, then that neither the frames in flight nor a switch of routes
/// changes a bit.
void verify_scene(const Verifier& verifier, const Scene& scene);

}  // namespace app
