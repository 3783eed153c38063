#pragma once

// Times a live scene's kernels within whole frames. They run on copies of the scene, so that its
// state is left alone.

#include "engine/simulation.hpp"
#include "support/stepwise_task.hpp"

namespace app {

using BackendPair = std::array<const BackendInfo*, 2>;

/// Chooses CUDA and GLSL, or OpenGL and Vulkan where there is no CUDA. If one backend alone works,
/// it is both.
BackendPair default_pair(const std::function<bool(const BackendInfo&)>& works);

struct PassFigures {
  /// This is the grid of the first launch, since a step can have several.
  Size3 grid;
  std::size_t launches = 0;
  Size3 block;
  Footprint footprint;
  double milliseconds = 0;
};

struct PassRow {
  std::string label;
  /// Each backend of the pair has figures once it is measured.
  std::array<std::optional<PassFigures>, 2> figures;
};

/// Times every kernel that the next step launches. `live` must outlive it, and keep its scene.
class PassProfile : public StepwiseTask {
 public:
  PassProfile(Simulation& live, const BackendPair& backends);

  [[nodiscard]] const std::vector<PassRow>& rows() const { return rows_; }

 private:
  std::vector<PassRow> rows_;
};

/// Returns the shapes on offer for a kernel with free axes, by rising size.
std::vector<Size3> block_choices(const Kernel& kernel, const DeviceTraits& device);

/// Times one kernel at each of its block choices. `live` must outlive it, and keep its scene.
class BlockSweep : public StepwiseTask {
 public:
  BlockSweep(Simulation& live, const BackendPair& backends, const Kernel& kernel);

  [[nodiscard]] const std::vector<Size3>& blocks() const { return blocks_; }
  /// Returns each backend's times for the blocks that have been measured so far.
  [[nodiscard]] const std::array<std::vector<double>, 2>& microseconds() const { return times_; }

 private:
  std::vector<Size3> blocks_;
  std::array<std::vector<double>, 2> times_;
};

}  // namespace app
