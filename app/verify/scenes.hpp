#pragma once

#include "engine/ahead.hpp"
#include "engine/simulation.hpp"
#include "verify/verifier.hpp"

namespace app {

/// The routes that have the scene's language. Reports the others as skipped, and fails if a
/// language does not compile or no route is left.
std::vector<const Route*> routes_for(const Scene& scene, const Verifier& all);

/// One scene's checks, on the routes that have its language.
class SceneSuite {
 public:
  /// Starts making the cases' inputs, on other cores.
  SceneSuite(const Verifier& all, const Scene& scene, std::vector<Case> cases);

  void compile(CompileAhead& ahead);

  /// Runs each case on every route, against its reference and against the first route. Then checks
  /// that neither the frames in flight nor a switch of routes changes a bit.
  void run();

 private:
  /// A case, and the inputs that every route gets.
  struct Input {
    std::shared_ptr<const Case> test;
    /// Null if the case is too large for every route.
    std::unique_ptr<Job<Request>> request;
    std::optional<Configuration> configuration;
  };

  [[nodiscard]] bool too_large(const Case& test, const Route& route) const;
  Configuration configuration_of(Input& input, const Route& route) const;
  void verify_case(Input& input) const;
  void verify_depths(Input& input, const Route& route) const;
  void verify_switching(Input& input) const;

  const Verifier& all_;
  const Scene& scene_;
  Verifier verifier_;
  std::map<const Route*, DeviceTraits> traits_;
  std::deque<Input> inputs_;
};

}  // namespace app
