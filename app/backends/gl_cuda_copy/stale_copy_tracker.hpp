#pragma once

#include <optional>

#include "plan/frame.hpp"
#include "plan/locations.hpp"

namespace app {

/// Tracks which copies of the shared resources are out of date, on a backend where each side has
/// its own. From that it tells what a frame must move.
class StaleCopyTracker {
 public:
  struct Moves {
    std::vector<ResourceId> before_draws;    ///< to graphics
    std::vector<ResourceId> before_kernels;  ///< to CUDA
    std::vector<ResourceId> after_kernels;   ///< to graphics
  };

  /// Both must outlive it. The two sides start equal.
  StaleCopyTracker(const Plan& plan, const ResourceLocations& locations)
      : plan_(plan), locations_(locations), stale_(plan.resources.size()) {}

  /// Notes the frame as run, with these moves.
  [[nodiscard]] Moves moves_for(const Frame& frame);

  void note_write(ResourceId id, MemorySide side);
  [[nodiscard]] bool is_current(ResourceId id, MemorySide side) const { return stale_[id] != side; }

 private:
  void need(ResourceId id, MemorySide side, std::vector<ResourceId>& moves);
  void note_draws(std::span<const Draw> draws, std::vector<ResourceId>& moves);
  void note_kernels(const Frame& frame, std::vector<ResourceId>& moves);

  const Plan& plan_;
  const ResourceLocations& locations_;
  std::vector<std::optional<MemorySide>> stale_;
};

}  // namespace app
