#pragma once

#include "scene/plan.hpp"

namespace app {

/// Whose memory the kernels run on.
enum class Memory { graphics, cuda };

enum class Home { graphics, cuda, shared };

/// Where each of a plan's resources lives on one backend.
class Placement {
 public:
  /// Shared resources get `wanted_slots` copies where that lets CUDA run ahead of the drawing:
  /// where kernels rewrite all of them every frame, and draws only read them.
  Placement(const Plan& plan, Memory kernels, unsigned wanted_slots = 1);

  [[nodiscard]] Home home(ResourceId id) const { return homes_[id]; }
  [[nodiscard]] const Traffic& traffic(ResourceId id) const { return traffic_[id]; }
  [[nodiscard]] const std::vector<ResourceId>& shared() const { return shared_; }
  [[nodiscard]] unsigned slots() const { return slots_; }

  /// How many copies the graphics device holds.
  [[nodiscard]] unsigned copies(ResourceId id) const {
    return home(id) == Home::shared ? slots_ : home(id) == Home::graphics ? 1 : 0;
  }

 private:
  std::vector<Traffic> traffic_;
  std::vector<Home> homes_;
  std::vector<ResourceId> shared_;
  unsigned slots_;
};

/// Follows the passes' reads and writes, to tell which of them must wait for an earlier one.
class Hazards {
 public:
  explicit Hazards(const Plan& plan) : since_barrier_(plan.resources.size()) {}

  /// Each notes the pass as run, and says whether a barrier must come before it.
  [[nodiscard]] bool barrier_before(const Kernel& kernel) {
    return note(kernel.pass.bindings, nullptr);
  }
  [[nodiscard]] bool barrier_before(const Drawing& drawing) {
    return note(drawing.pass.bindings, &drawing.target);
  }

 private:
  enum class Touch { none, read, written };

  bool note(const std::vector<Binding>& bindings, const ResourceId* target);

  std::vector<Touch> since_barrier_;
};

}  // namespace app
