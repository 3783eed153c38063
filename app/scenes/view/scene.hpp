#pragma once

// The scene that shows arrays side by side. It knows their types and shapes, but not where their
// contents come from.

#include "scenes/draws/draws.hpp"
#include "scenes/view/shape.hpp"

namespace app::view {

/// A buffer of the plan, which holds an array in C order.
struct Buffer {
  std::string name;
  Scalar scalar = Scalar::f32;
  ArrayShape shape;
};

struct Range {
  double low = 0;
  double high = 1;
};

/// What one view shows.
struct Subject {
  std::string title;
  Reading reading;
  Buffer values;
  /// Points and meshes may have these, each with a row for every vertex, triangle or line.
  std::optional<Buffer> colors;
  std::optional<Buffer> normals;
  std::optional<Buffer> indices;
  /// The range of the values that are shown as colors, if it is known. It places the sliders.
  std::optional<Range> range;
  /// The ends of a plot's x axis, if it does not count the values.
  std::optional<std::array<double, 2>> x_range;
  /// The values are display colors, so 1 is white whatever their range is.
  bool is_picture = false;
  /// If the subjects have scales of their own, no parameter sets their colors, or their `level`.
  std::optional<draws::ColorScale> scale;
  draws::Number level;
};

inline constexpr std::size_t most_views = 36;

/// These tell whether the subject's values go through a color map, and through any scale at all.
bool has_color_map(const Subject& subject);
bool has_range(const Subject& subject);

/// Returns only the parameters that change the look of these subjects.
std::vector<Parameter> parameters_for(const std::vector<Subject>& subjects);

/// Adds the subject's buffers to the plan, with the given role, and returns how to draw them.
draws::View add_view(Plan& plan, const Parameters& parameters, const Subject& subject, Role role);

/// Returns the scene, whose buffers have the given role. With no subjects, its picture is empty.
Scene make_scene(std::vector<Subject> subjects, Role role);

/// Lets the parameters `min` and `max` take a value that lies far from the data.
void widen_range(Scene& scene, double value);

/// Parses the values of `--set`, for which it widens the range.
std::vector<Setting> parse_settings(Scene& scene, const std::vector<std::string>& texts);

}  // namespace app::view
