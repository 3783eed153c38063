#pragma once

#include <memory>
#include <set>

#include "plan/ready_made.hpp"
#include "scenes/user/description.hpp"

namespace app::folder {

/// Turns a scene's passes into a plan's kernels, and records their dispatches.
class Schedule {
 public:
  /// The plan's first resources must be the scene's, and `sizes` are theirs.
  Schedule(std::shared_ptr<const Description> scene, const Setup& setup, Extent viewport,
           std::vector<Size3> sizes, Plan& plan);

  /// Throws an InputError if the parameters make a number of threads or launches invalid.
  void record(When when, const FrameInput& input, Frame& frame) const;

 private:
  struct Launch {
    const PassEntry* pass = nullptr;
    std::optional<KernelId> kernel;
    std::optional<Algorithm> algorithm;
  };
  /// The passes of one [[substeps]], or a single pass that is in none.
  struct Group {
    Expression count;
    std::vector<Launch> launches;
  };
  /// The second copy of a resource that some pass swaps.
  struct Spare {
    ResourceId resource = 0;
    ElementPass copy_back;
  };
  /// The resources whose newest contents are in their spares.
  using Flipped = std::set<ResourceId>;

  void add_group(const Substeps& substeps, const Setup& setup, bool workload, Plan& plan);
  Kernel kernel_of(const PassEntry& pass, const std::set<ResourceId>& swapped) const;
  static unsigned substep_count(const Group& group, const Parameters& parameters);
  void record_launch(const Launch& launch, ArgumentContext now, Flipped& flipped,
                     Frame& frame) const;

  std::shared_ptr<const Description> scene_;
  Extent viewport_;
  std::vector<Size3> sizes_;
  std::map<ResourceId, Spare> spares_;
  std::map<ResourceId, ElementPass> clears_;
  std::vector<Group> groups_;
};

}  // namespace app::folder
