#pragma once

// What `tandem verify` runs for a scene, and how the results are judged. References work in double
// precision, straight from the scene's definition, and share no code with its kernels.

#include "compile/source.hpp"
#include "scene/scene.hpp"

namespace app {

/// A case's run on one backend. The states hold every dumpable resource.
struct Trial {
  const Parameters& parameters;
  unsigned steps;
  const State& before;
  const State& after;
};

struct Measure {
  std::string name;
  double error = 0;
  double limit = 0;

  /// NaN never passes.
  [[nodiscard]] bool passes() const { return error <= limit; }
};

struct Case {
  std::string name;
  /// Must fix every size, since defaults differ between devices.
  std::vector<Setting> settings;
  /// Optional: arrays to load.
  std::function<State()> load;
  unsigned steps = 1;
  Extent viewport{321, 203};
  Math math = Math::fast;
  /// Called on several threads at once.
  std::function<std::vector<Measure>(const Trial&)> judge;
  /// The relative L2 difference allowed between two backends' state resources.
  double agreement = 1e-4;
  /// Software drivers would take too long.
  bool needs_gpu = false;
  /// `bench` shows the first measure of this case, rather than of the scene's first.
  bool headline = false;
};

std::vector<Case> cases_of(const Scene& scene);

std::vector<Case> galaxy_cases();
std::vector<Case> fluid_cases();
std::vector<Case> waves_cases();
std::vector<Case> lens_cases();
std::vector<Case> fractal_cases();

/// ‖actual − expected‖ / ‖expected‖, or ‖actual‖ where nothing is expected.
double relative_l2(std::span<const double> actual, std::span<const double> expected);
double relative_l2(const Array& actual, const Array& expected);

std::vector<double> to_doubles(const Array& array);

}  // namespace app
