#pragma once

// Gravity in linear time, by a fast multipole method. docs/fast-gravity.md explains it.

#include "plan/scene.hpp"

namespace app::galaxy {

inline constexpr double least_tolerance = 1e-4;
inline constexpr double most_tolerance = 1e-2;
inline constexpr unsigned most_bodies = 1U << 26U;

/// A user's scene may have the same name.
inline bool is_galaxy(const Scene& scene) { return scene.name == "galaxy" && !scene.user_info; }

/// What decides the method's speed, but not whether it is right.
struct Tuning {
  /// The bodies of a leaf, and the threads of a block that walks the tree: 4, 8, 16 or 32.
  unsigned leaf_size = 32;
  /// The words of memory for each leaf's list of sources.
  unsigned list_size = 384;
  /// Scales the error that one pair of cells may cause.
  float leniency = 1;
};

/// The cells of one level. Level 0 holds the leaves.
struct Level {
  unsigned first_cell = 0;
  unsigned used = 0;
};

struct Multipole {
  /// kernels/galaxy/tree/cells.kernel has the layout.
  ResourceId cells = 0;
  unsigned cell_count = 0;
  std::vector<Level> levels;
  /// Sorts the bodies and fills `cells`.
  std::function<void(Frame&)> build_tree;
  /// Finds the accelerations from the tree, and moves the bodies.
  std::function<void(float softening, float dt, Frame&)> advance;
};

/// Throws an InputError if the `tolerance` parameter is below the least.
Multipole add_multipole(Plan& plan, const Setup& setup, ResourceId position, ResourceId velocity,
                        const Tuning& tuning = {});

/// What the latest step did and measured.
struct StepReport {
  /// The relative L2 error of the sampled bodies' accelerations, against their exact sums.
  double sampled_error = 0;
  /// This is 2 if the first attempt's error was too near the tolerance, and 0 before any step.
  unsigned attempts = 0;
  unsigned cell_pairs = 0;
  unsigned cell_leaf_pairs = 0;
  unsigned leaf_pairs = 0;
  unsigned full_lists = 0;
};

/// `plan` must have the method.
StepReport read_report(const Plan& plan, const std::function<Array(ResourceId)>& read_resource);

}  // namespace app::galaxy
