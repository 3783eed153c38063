#pragma once

// The draws that have a depth: points, meshes and volumes. Kernels draw first, into buffers with an
// element for each pixel. The graphics API then draws large points and meshes into images of its
// own, and one last draw combines the two.

#include "scenes/draws/field.hpp"

namespace app::draws {

struct Space {
  Canvas& canvas;
  /// All positions have two channels, and are seen from straight ahead.
  bool flat = false;
  /// See kernels/draw/camera.kernel.
  ResourceId camera_rows = 0;
  /// See kernels/draw/patches.kernel. The second sizes the draws that cover the patches.
  ResourceId used_patches = 0;
  ResourceId patch_counts = 0;
  /// The depth and color of what kernels draw opaquely.
  std::optional<ResourceId> surface;
  /// The first opaque points write all of `surface`, which saves clearing it.
  bool surface_written = false;
  /// The depth of what the graphics API draws opaquely, if anything translucent has to end there.
  std::optional<ResourceId> cover;
  /// The premultiplied color of translucent volumes.
  std::optional<ResourceId> haze;
  /// The light of small glowing points. See kernels/draw/light_sums.kernel.
  std::optional<ResourceId> light_sums;
  std::optional<ResourceId> carries;
  /// The kernels' results, for the graphics API.
  std::optional<ResourceId> layers;
  /// The graphics API's targets: one for opaque things, and one for the light of glowing points.
  std::optional<ResourceId> solids;
  std::optional<ResourceId> light;
  /// The samples of `solids` along each side of a pixel.
  int samples = 1;

  [[nodiscard]] PassBuilder kernel(std::string name) const;
  /// Returns a pass for shaders that include shaders/draw/common.glsl.
  [[nodiscard]] PassBuilder shaders(std::string name, int side_samples = 1) const;
  /// Returns a drawing that adds to `light`, or that is tested against the depth of `solids`.
  [[nodiscard]] Drawing drawing(bool glows, std::string vertex, std::string fragment) const;
  /// Adds the pass of kernels/draw/cover.kernel for `count` primitives.
  void add_cover(PassBuilder& pass, unsigned corners, unsigned count) const;
};

/// Up to this many points, nearly all that are larger than a pixel are drawn with antialiasing.
inline constexpr std::size_t few_points = 65536;

/// Adds the view's points, meshes and volumes. `behind` says that the content has been painted, and
/// `field` where a field lies in it.
void add_space(Canvas& canvas, const View& view, bool behind,
               const std::optional<FieldPlacement>& field);

/// Adds the passes that follow the data's bounds and write Space::camera_rows.
void add_camera(Space& space, const View& view, const std::optional<FieldPlacement>& field);

/// Returns the resolved positions of points or a mesh.
Values positions_of(const Plan& plan, const Values& given);
/// Returns the least and the greatest corner.
std::array<glm::vec3, 2> box_of(const Plan& plan, const Volume& volume);

void add_points(Space& space, const Points& points);
void add_mesh(Space& space, const Mesh& mesh);
void add_volume(Space& space, const Volume& volume);

}  // namespace app::draws
