#pragma once

// The ways to draw. Scenes, files and live arrays describe what they show with these types, and
// add_picture() turns that description into passes of a plan.

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plan/scene.hpp"
#include "scenes/draws/color_maps.hpp"

namespace app::draws {

using Recorder = std::function<void(const FrameInput&, Frame&)>;

/// An array of elements with 1 to 4 channels, in a buffer or an image of any role. With only
/// `resource` set, it has the resource's own shape, channels and type. The other members
/// reinterpret a buffer's memory: {id, {n}, 3} reads a float buffer as n positions.
struct Values {
  ResourceId resource = 0;
  /// The elements along each axis, slowest first and without the channels.
  ArrayShape shape;
  unsigned channels = 0;
  /// The type of the numbers, such as Scalar::u8 for bytes that are packed in a uint buffer.
  std::optional<Scalar> scalar;
  /// The numbers to skip before the first element. In an image, this is the first channel.
  std::size_t offset = 0;
  /// The numbers from one element to the next. It defaults to the channels of the resource, or to
  /// `channels` if the resource has only one.
  unsigned stride = 0;
  /// The channels of a field are whole planes, as in an array of shape (C, H, W) or (N, C, H, W).
  bool planar = false;
  /// The elements are vectors of up to three channels, and their length is the only value.
  bool magnitude = false;
};

/// A number that is fixed, or that is computed for each frame, as from a parameter.
class Number {
 public:
  using Function = std::function<double(const FrameInput&)>;

  /// An unset number leaves the choice to the draw, as does a value of NaN.
  Number() = default;
  Number(double fixed) : function_([fixed](const FrameInput&) { return fixed; }) {}
  Number(Function function) : function_(std::move(function)) {}

  [[nodiscard]] bool is_set() const { return static_cast<bool>(function_); }
  [[nodiscard]] float at(const FrameInput& input, float otherwise) const;

 private:
  Function function_;
};

/// How the values of one channel become colors. NaN is gray, except that it is empty in a volume.
struct ColorScale {
  /// An index into color_map_names().
  Number color_map;
  /// The ends of the range. Each defaults to that of the finite values, found anew in every frame.
  Number low;
  Number high;
  /// The scale is logarithmic if this is not 0.
  Number logarithmic;
  bool color_bar = true;
};

/// The colors of points or vertices.
struct Coloring {
  /// One channel goes through `scale`. Three or four are RGB from 0 to 1, or to 255 in bytes.
  std::optional<Values> values;
  ColorScale scale;
  /// The color of everything, if there are no values.
  std::optional<glm::vec3> color;
};

struct Points {
  /// Two or more channels. Points with a coordinate that is not finite are left out.
  Values positions;
  Coloring coloring;
  /// The radius in the positions' units. Unset, it follows from the number and extent of the
  /// points.
  Number radius;
  /// Multiplies the radius, however that is given.
  Number size;
  /// The fourth channel of a position is its radius, wherever it is positive.
  bool radius_in_w = false;
  /// The points add light instead of hiding one another.
  bool glow = false;
  /// Multiplies the light of glowing points.
  Number brightness;
  /// Opaque points are lit as spheres, and shaded by depth.
  bool shading = true;
  /// Glowing points are at most 31 pixels in radius, and a radius of 0 hides one.
  bool sprites = false;
};

/// A user's own GLSL, which runs after the built-in shaders and may change their results.
struct Shaders {
  /// Keys of Plan::sources. Either may be empty.
  std::string vertex;
  std::string fragment;
  std::vector<Binding> bindings;
  std::vector<std::pair<Argument, std::function<ArgumentValue(const FrameInput&)>>> arguments;
};

/// Lines or lit triangles. One with an index outside the positions is left out.
struct Mesh {
  Primitive primitive = Primitive::triangles;
  Values positions;
  /// Integers, two for each line or three for each triangle. Without them, vertices come in order.
  std::optional<Values> indices;
  /// Without normals, each triangle is flat.
  std::optional<Values> normals;
  Coloring coloring;
  /// The width of lines, in pixels.
  Number width;
  Shaders shaders;
};

/// A two-dimensional array, with row 0 at the top. One channel goes through `scale`, and two show
/// their vector's length. Three or four are RGB or RGBA, from 0 to 1 unless the values leave that
/// range or `scale` gives another. A shape of (N, H, W) is shown as a grid of N fields.
struct Field {
  Values values;
  ColorScale scale;
  /// If this is set, only that one of the N fields is shown.
  Number slice;
  /// The values are colors that fill the whole view, whatever its shape and the camera.
  bool backdrop = false;
};

enum class VolumeMode { composite, maximum, isosurface, slices };

/// The first channel of an array of shape (D, H, W). Row 0 is at the top, and slice 0 at the back.
struct Volume {
  Values values;
  ColorScale scale;
  /// A VolumeMode.
  Number mode;
  /// Multiplies the opacity of a composited volume.
  Number density;
  /// The value at the isosurface. It defaults to the middle of the range.
  Number level;
  /// Where the three slices lie, from 0 to 1 along x, y and z. One outside that is hidden.
  std::array<Number, 3> slices;
  /// The corners of the box that it fills. By default the voxels are cubes around the origin, and
  /// the longest side runs from -1 to 1.
  std::optional<std::array<glm::vec3, 2>> box;
};

/// A line plot of the values against their index, with one line for each channel. Of `scale`, only
/// the range and `logarithmic` count.
struct Plot {
  Values values;
  ColorScale scale;
  /// The numbers on the x axis at the first and the last value, if they are not the indices.
  std::optional<std::array<double, 2>> x_range;
};

using Item = std::variant<Points, Mesh, Field, Volume, Plot>;

struct Canvas;

/// Draws that share a camera and a depth. A field or a plot lies behind the others. Over a
/// field, positions with two channels count its cells from the top left corner.
struct View {
  std::vector<Item> items;
  /// A line of UTF-8 text above the view.
  std::string title;
  /// The camera's target and distance are relative to the data's bounds, rather than in its units.
  bool framed = true;
  /// If this is not 0, the z axis points up instead of the y axis.
  Number z_up;
  /// Returns the camera for this view, if that is not the frame's own.
  std::function<Camera(const FrameInput&)> camera;
  /// Paints the whole view with passes of its own, in place of the items and the title.
  std::function<void(Canvas&)> paint;
};

struct Picture {
  /// An rgba8 image of the size that was asked for.
  ResourceId image = 0;
  /// Call this last in a frame. For fields, plots and volumes alone, it adds only dispatches.
  Recorder record;
  /// Returns the flat index of the element of a view's field or plot at a place in the picture,
  /// which runs from 0 to 1 across and down, or nothing if no element is there.
  std::function<std::optional<std::size_t>(const FrameInput&, std::size_t view, glm::vec2 place)>
      element_at;
  /// Returns such a place as a share of the field's width and height, or as it is without a field.
  std::function<glm::vec2(const FrameInput&, std::size_t view, glm::vec2 place)> place_in_field;
};

/// Adds a picture that shows the views side by side. The names of its resources start with `name`.
/// Throws an InputError if the values do not suit their draw.
Picture add_picture(Plan& plan, const DeviceTraits& device, Extent size,
                    const std::vector<View>& views, const std::string& name = "tandem_picture");

/// Tells whether the plan draws the buffer as Points::sprites, which need a radius to show.
bool is_drawn_as_sprites(const Plan& plan, std::string_view buffer);

/// Returns a first view that suits the draws, for Scene::camera. It needs no valid resources, but
/// takes positions to be flat only where Values::channels is 2.
Camera first_camera(const std::vector<View>& views);

}  // namespace app::draws
