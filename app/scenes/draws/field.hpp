#pragma once

#include "scenes/draws/values.hpp"

namespace app::draws {

/// Maps the pixels of a view to the cells of a field, or of a grid of fields with gaps between
/// them.
struct FieldPlacement {
  Layout layout;
  Size3 sides;
  Number slice;
  unsigned slices = 1;
  unsigned columns = 1;
  double gap = 0;
  /// The cell at the center of the content, and the cells in a pixel, without pan and zoom.
  glm::dvec2 middle{0};
  glm::dvec2 cells_per_pixel{1};
  bool fixed = false;

  /// `pixel` counts from the picture's top left corner.
  [[nodiscard]] glm::dvec2 cell_at(const Camera& camera, glm::dvec2 pixel) const;
  [[nodiscard]] glm::dvec2 pixel_size(const Camera& camera) const;
  [[nodiscard]] unsigned first_slice(const FrameInput& input) const;
  [[nodiscard]] std::optional<std::size_t> element_at(const FrameInput& input,
                                                      glm::dvec2 pixel) const;
};

/// Tells whether a field goes through a color map.
bool is_mapped(const Plan& plan, const Field& field);

/// Returns the index of the element that is shown at a place in the picture's pixels, if any is.
using ElementFinder = std::function<std::optional<std::size_t>(const FrameInput&, glm::dvec2)>;

/// Each paints the whole content.
FieldPlacement add_field(Canvas& canvas, const Field& field);
ElementFinder add_plot(Canvas& canvas, const Plot& plot);

}  // namespace app::draws
