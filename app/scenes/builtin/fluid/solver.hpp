#pragma once

#include "plan/scene.hpp"

namespace app::fluid {

using Recorder = std::function<void(const FrameInput&, Frame&)>;

/// How kernels/fluid/fft.kernel spreads its transforms over threads and shared memory.
struct TransformShape {
  unsigned size;
  unsigned points;  ///< per thread
  unsigned lines;   ///< per block

  [[nodiscard]] unsigned threads() const { return size / points * lines; }

  /// When each point passes through shared memory in `parts` rounds.
  [[nodiscard]] std::size_t shared_bytes(unsigned parts) const {
    return std::size_t{16} / parts * (size + size / points) * lines;
  }

  /// Returns the fewest rounds that stay within `bytes`, or else the most there can be.
  [[nodiscard]] unsigned parts_within(std::size_t bytes) const {
    return shared_bytes(1) <= bytes ? 1 : shared_bytes(2) <= bytes ? 2 : 4;
  }
};

enum class Along { rows, columns };

TransformShape choose_shape(unsigned size, Along along, const DeviceTraits& device);

/// Adds the velocity step: advection, diffusion and projection.
Recorder add_solver(Plan& plan, const Setup& setup, ResourceId velocity);

}  // namespace app::fluid
