#pragma once

#include "engine/compile_ahead.hpp"
#include "engine/simulation.hpp"
#include "tools/verify/verifier.hpp"

namespace app {

/// Returns the backends that have the scene's language. Reports the others as skipped, and fails if
/// a language does not compile or no backend is left.
std::vector<const BackendInfo*> backends_for(const Scene& scene, const Verifier& all);

/// One scene's checks, on the backends that have its language.
class SceneSuite {
 public:
  /// Starts making the cases' inputs, on other cores.
  SceneSuite(const Verifier& all, const Scene& scene, std::vector<Case> cases);

  void compile(CompileAhead& ahead);

  /// Runs each case on every backend, against its reference and against the first backend. Then
  /// checks that neither the frames in flight nor a switch of backends changes a bit.
  void run();

 private:
  /// A case, and the inputs that every backend gets.
  struct Input {
    std::shared_ptr<const Case> test;
    /// This is null if the case is too large for every backend.
    std::unique_ptr<Job<Request>> request;
    std::optional<Configuration> configuration;
  };

  [[nodiscard]] bool too_large(const Case& test, const BackendInfo& backend_info) const;
  Configuration configuration_of(Input& input, const BackendInfo& backend_info) const;
  void verify_case(Input& input) const;
  void verify_depths(Input& input, const BackendInfo& backend_info) const;
  void verify_switching(Input& input) const;

  const Scene& scene_;
  Verifier verifier_;
  std::map<const BackendInfo*, DeviceTraits> traits_;
  std::deque<Input> inputs_;
};

}  // namespace app
