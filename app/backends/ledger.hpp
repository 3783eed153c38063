#pragma once

#include <optional>

#include "backends/placement.hpp"
#include "scene/frame.hpp"

namespace app {

/// Where each side has its own copy of the shared resources: follows which copies are out of date,
/// to tell what a frame must move.
class Ledger {
 public:
  struct Moves {
    std::vector<ResourceId> before_draws;    ///< to graphics
    std::vector<ResourceId> before_kernels;  ///< to CUDA
    std::vector<ResourceId> after_kernels;   ///< to graphics
  };

  /// Both must outlive it. The two sides start equal.
  Ledger(const Plan& plan, const Placement& placement)
      : plan_(plan), placement_(placement), stale_(plan.resources.size()) {}

  /// Notes the frame as run, with these moves.
  [[nodiscard]] Moves moves_for(const Frame& frame);

  void note_write(ResourceId id, Memory side);
  [[nodiscard]] bool is_current(ResourceId id, Memory side) const { return stale_[id] != side; }

 private:
  void need(ResourceId id, Memory side, std::vector<ResourceId>& moves);
  void note_draws(std::span<const Draw> draws, std::vector<ResourceId>& moves);
  void note_kernels(const Frame& frame, std::vector<ResourceId>& moves);

  const Plan& plan_;
  const Placement& placement_;
  std::vector<std::optional<Memory>> stale_;
};

}  // namespace app
