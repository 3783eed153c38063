#pragma once

#include "backends/registry.hpp"
#include "engine/frame_runner.hpp"
#include "engine/instruments.hpp"
#include "plan/scene.hpp"

namespace app {

/// All that decides what a Simulation runs.
struct Configuration {
  const Scene* scene = nullptr;
  const BackendInfo* backend_info = nullptr;
  Parameters parameters;
  Extent viewport;
  RunOptions options;
  /// The user's arrays, by resource name. Shared, because they can be large.
  std::shared_ptr<const State> loaded = std::make_shared<State>();
  Instruments instruments;

  bool operator==(const Configuration&) const = default;
};

/// What the user asked for, before a device has supplied the defaults.
struct Request {
  const Scene* scene = nullptr;
  std::vector<Setting> settings;
  Extent viewport{1280, 720};
  RunOptions options;
  std::shared_ptr<const State> loaded = std::make_shared<State>();
};

/// Applies the device's defaults, then the settings, then the sizes of the loaded arrays.
Configuration configure(const Request& request, const BackendInfo& backend_info, Devices& devices);

/// A scene running on a backend. Whatever fails to change leaves it running as it was.
class Simulation {
 public:
  Simulation(Devices& devices, const Configuration& configuration);
  /// Goes on from the state, step, camera and monitor of `original`, which runs the same scene.
  Simulation(Simulation& original, const Configuration& configuration);
  ~Simulation();

  /// Keeps the state bit for bit, unless the scene or a parameter that restarts it has changed.
  /// Another version of the same scene keeps each resource whose name, format and shape are the
  /// same. State whose shape follows the viewport keeps what still fits, from its top left corner,
  /// and has the scene's start values in the rest.
  void reconfigure(const Configuration& configuration);
  void restart();
  /// Lets go of the loaded arrays, for a run that will neither restart nor be reconfigured.
  void forget_loaded() { configuration_.loaded = std::make_shared<State>(); }

  /// Queues a frame that takes one step, or one that only draws. A long frame is waited for, and
  /// throws FrameCancelled if the monitor cancels it.
  void step(const Pointer& pointer = {}) { run(record(true, pointer), true); }
  void redraw() { run(record(false), false); }
  /// The same for a frame that the caller has recorded. `advance` counts it as a step.
  void run(const Frame& frame, bool advance);

  /// Returns the passes of the next frame.
  [[nodiscard]] Frame record(bool advance, const Pointer& pointer = {}) const;

  /// Returns the names of the state and output resources.
  [[nodiscard]] std::vector<std::string> dumpable() const;
  /// Throws an InputError that lists the choices unless `name` is dumpable.
  [[nodiscard]] ResourceId find_dumpable(std::string_view name) const;
  [[nodiscard]] Array read(std::string_view name) { return backend().read(find_dumpable(name)); }
  [[nodiscard]] Array read_picture() { return backend().read(plan().display); }

  [[nodiscard]] const Configuration& configuration() const { return configuration_; }
  [[nodiscard]] const Plan& plan() const;
  /// Returns what Instruments::extension returned for the plan.
  [[nodiscard]] const std::any& extension() const;
  [[nodiscard]] const DeviceTraits& device() const;
  [[nodiscard]] Backend& backend();
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  void set_steps(std::uint64_t steps) { steps_ = steps; }
  /// Returns how many resources the latest change of plan left where they were.
  [[nodiscard]] std::size_t kept_in_place() const;
  /// Returns how many times the plan and its backend have been made.
  [[nodiscard]] std::uint64_t builds() const { return builds_; }

  Camera camera;
  FrameMonitor monitor;

 private:
  struct Instance;

  /// Takes the state from `previous` if there is one. With `may_share`, the two share the memory
  /// of unchanged resources, so only one of them may run afterwards.
  [[nodiscard]] std::unique_ptr<Instance> instantiate(const Configuration& configuration,
                                                      Instance* previous, bool may_share = false);

  Devices& devices_;
  Configuration configuration_;
  std::uint64_t builds_ = 0;
  std::unique_ptr<Instance> instance_;
  std::uint64_t steps_ = 0;
};

}  // namespace app
