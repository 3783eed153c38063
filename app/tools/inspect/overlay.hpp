#pragma once

// Turns what the threads of an image pass recorded into a picture.

#include "engine/simulation.hpp"

namespace app {

enum class Layer { blocks, warps, sms, wasted_lanes };

struct Overlay {
  /// Translucent rgba8.
  Array pixels;
  /// For wasted_lanes, this is the share of the warps' rounds in which a pixel's lane had nothing
  /// to do.
  double wasted = 0;
};

/// Returns the latest frame's PixelTraces, unless no image is being traced.
std::optional<Array> read_trace(Simulation& simulation);

/// Returns why the layer cannot be shown for this simulation, or nothing if it can.
std::optional<std::string> obstacle_to(Layer layer, const Simulation& simulation);

Overlay paint_overlay(const Array& trace, Layer layer);

}  // namespace app
