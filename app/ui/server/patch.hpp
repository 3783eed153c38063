#pragma once

#include "ui/server/quality.hpp"
#include "ui/server/window_frame.hpp"

namespace app::ui {

/// A PNG or JPEG file that the page stretches over a region.
struct Patch {
  Region region;
  std::string file;
};

std::size_t bytes_of(const std::vector<Patch>& patches);

/// Tells whether two frames of the same size differ in the region.
bool differ(const WindowFrame& one, const WindowFrame& other, const Region& region);

/// These two encode the regions on all cores.
std::vector<Patch> png_patches(const WindowFrame& frame, const std::vector<Region>& regions);
std::vector<Patch> jpeg_patches(const WindowFrame& frame, const std::vector<Region>& regions,
                                const Quality& quality);

}  // namespace app::ui
