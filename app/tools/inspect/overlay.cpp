#include "tools/inspect/overlay.hpp"

#include <algorithm>

#include "tools/inspect/palette.hpp"

namespace app {
namespace {

void paint_groups(std::span<const PixelTrace> traces, Layer layer, Array& picture) {
  const std::size_t width = picture.shape[1];
  const std::span pixels = picture.as<Rgba>();
  for (std::size_t i = 0; i < traces.size(); ++i) {
    const auto [block, warp, sm, rounds] = traces[i];
    if (block == 0) continue;
    pixels[i] = distinct_colour(layer == Layer::sms ? sm : layer == Layer::warps ? warp : block);
    pixels[i].a = layer == Layer::sms ? 130 : 80;

    if ((i >= 1 && traces[i - 1].block != block) ||
        (i >= width && traces[i - width].block != block))
      pixels[i] = {0, 0, 0, 130};
  }
}

/// A warp runs for as many rounds as its slowest lane.
double paint_waste(std::span<const PixelTrace> traces, Array& picture) {
  std::size_t blocks = 0;
  std::size_t warps = 0;
  for (const PixelTrace& trace : traces) {
    blocks = std::max<std::size_t>(blocks, trace.block + 1);
    warps = std::max<std::size_t>(warps, trace.warp + 1);
  }
  std::vector<std::uint32_t> slowest(blocks * warps);
  for (const PixelTrace& trace : traces) {
    std::uint32_t& rounds = slowest.at(trace.block * warps + trace.warp);
    rounds = std::max(rounds, trace.rounds);
  }
  double run = 0;
  double wasted = 0;
  for (auto pixel = picture.as<Rgba>().begin(); const PixelTrace& trace : traces) {
    const std::uint32_t rounds = slowest[trace.block * warps + trace.warp];
    run += rounds;
    wasted += rounds - trace.rounds;
    *pixel = heat_colour(static_cast<float>(rounds - trace.rounds) /
                         static_cast<float>(std::max(rounds, 1U)));
    (pixel++)->a = 228;
  }
  return run == 0 ? 0 : wasted / run;
}

}  // namespace

std::optional<Array> read_trace(Simulation& simulation) {
  const std::vector<Resource>& resources = simulation.plan().resources;
  if (resources.back().name != trace_name) return std::nullopt;
  return simulation.backend().read(resources.size() - 1);
}

std::optional<std::string> obstacle_to(Layer layer, const Simulation& simulation) {
  const Plan& plan = simulation.plan();
  const DeviceTraits& device = simulation.device();
  if (traceable_images(plan).empty()) return "No kernel of this scene writes an image";
  if (layer == Layer::blocks) return std::nullopt;
  if (layer == Layer::sms) {
    if (device.sm_count == 0) return "Unknown: this device does not tell a thread its SM";
    return std::nullopt;
  }
  if (!device.subgroups) return "Unknown: this device does not tell a thread its warp";
  if (layer == Layer::wasted_lanes && std::ranges::none_of(plan.kernels, &Kernel::counts_rounds))
    return "No kernel of this scene counts its rounds; fractal does";
  return std::nullopt;
}

Overlay paint_overlay(const Array& trace, Layer layer) {
  Overlay overlay{Array(Scalar::u8, trace.shape)};
  if (layer == Layer::wasted_lanes) {
    overlay.wasted = paint_waste(trace.as<PixelTrace>(), overlay.pixels);
  } else {
    paint_groups(trace.as<PixelTrace>(), layer, overlay.pixels);
  }
  return overlay;
}

}  // namespace app
