#pragma once

#include "plan/frame.hpp"

namespace app {

/// Whose memory the kernels run on.
enum class MemorySide { graphics, cuda };

enum class Location { graphics, cuda, shared };

/// Where each of a plan's resources lives on one backend.
class ResourceLocations {
 public:
  /// Shared resources get `wanted_slots` copies where that lets CUDA run ahead of the drawing:
  /// where kernels rewrite all of them every frame, and draws only read them.
  ResourceLocations(const Plan& plan, MemorySide kernels, unsigned wanted_slots = 1);

  [[nodiscard]] Location location(ResourceId id) const { return locations_[id]; }
  [[nodiscard]] const Accessors& accessors(ResourceId id) const { return accessors_[id]; }
  [[nodiscard]] const std::vector<ResourceId>& shared() const { return shared_; }
  [[nodiscard]] unsigned slots() const { return slots_; }

  /// Returns how many copies the graphics device holds.
  [[nodiscard]] unsigned copies(ResourceId id) const {
    return location(id) == Location::shared ? slots_ : location(id) == Location::graphics ? 1 : 0;
  }

 private:
  std::vector<Accessors> accessors_;
  std::vector<Location> locations_;
  std::vector<ResourceId> shared_;
  unsigned slots_;
};

enum class Barrier {
  none,
  between_kernels,  ///< Cheaper, but orders nothing against draws.
  full,
};

/// Follows the passes' reads and writes, to tell which of them must wait for an earlier one.
class Hazards {
 public:
  explicit Hazards(const Plan& plan) : since_barrier_(plan.resources.size()) {}

  /// Each notes the pass as run, and says what must come before it.
  [[nodiscard]] Barrier barrier_before(const Dispatch& dispatch);
  [[nodiscard]] Barrier barrier_before(const Draw& draw, ResourceId target);

 private:
  enum class Touch { none, read, written };

  [[nodiscard]] bool conflicts(std::span<const ResourceUse> uses) const;
  void note(std::span<const ResourceUse> uses, Barrier barrier);

  std::vector<Touch> since_barrier_;
  bool drawn_since_barrier_ = false;
  bool last_barrier_left_draws_out_ = false;
};

}  // namespace app
