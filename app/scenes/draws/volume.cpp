#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

#include "scenes/draws/color_scale.hpp"
#include "scenes/draws/space.hpp"

namespace app::draws {

std::array<glm::vec3, 2> box_of(const Plan& plan, const Volume& volume) {
  if (volume.box) return *volume.box;
  const auto [x, y, z] = sides_of(resolve(plan, volume.values));
  const glm::vec3 half = glm::vec3(x, y, z) / static_cast<float>(std::max({x, y, z}));
  return {-half, half};
}

void add_volume(Space& space, const Volume& volume) {
  Canvas& canvas = space.canvas;
  Values values = resolve(canvas.plan, volume.values);
  if (!values.magnitude) values.channels = 1;
  const auto [x, y, z] = sides_of(values);
  const auto [low, high] = box_of(canvas.plan, volume);
  const glm::vec3 sides = high - low;
  // The densest value has this optical depth across the volume, or more across a thin one.
  constexpr float optical_depth = 14;
  const float across = std::min(std::cbrt(sides.x) * std::cbrt(sides.y) * std::cbrt(sides.z),
                                4 * std::min({sides.x, sides.y, sides.z}));
  const unsigned longest = std::max({x, y, z});
  const bool on_planes = std::min({x, y, z}) >= 128 && longest <= 8192;

  PassBuilder pass = space.kernel("volume");
  bind_cells(canvas.plan, pass, values);
  pass.constant("ON_PLANES", on_planes)
      .bind("color_scale", add_color_map(canvas, values, volume.scale))
      .bind_if("HAS_SURFACE", "surface", space.surface, Use::read_write)
      .bind_if("HAS_COVER", "cover", space.cover)
      .bind_if("HAS_HAZE", "haze", space.haze, Use::read_write)
      .argument("mode",
                [mode = volume.mode](const FrameInput& input) {
                  return static_cast<unsigned>(std::clamp(mode.at(input, 0), 0.0F, 3.0F));
                })
      .argument("box_corner", glm::vec3(low.x, high.y, low.z))
      .argument("extinction",
                [across, density = volume.density](const FrameInput& input) {
                  return std::max(density.at(input, 1), 0.0F) * optical_depth / across;
                })
      .argument("box_sides", sides * glm::vec3(1, -1, 1))
      .argument("steps_per_voxel", std::clamp(192.0F / static_cast<float>(longest), 1.0F, 16.0F))
      .argument("level", volume.level, NAN)
      .argument("slice_x", volume.slices[0], 0.5F)
      .argument("slice_y", volume.slices[1], 0.5F)
      .argument("slice_z", volume.slices[2], 0.5F);
  canvas.run_on_content(pass, {16, 16});
}

}  // namespace app::draws
