#pragma once

// What the ways to draw share while they add their passes to a plan.

#include <type_traits>
#include <utility>

#include "scenes/draws/draws.hpp"

namespace app::draws {

struct Rect {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] Size3 threads() const {
    return {static_cast<unsigned>(width), static_cast<unsigned>(height)};
  }
  [[nodiscard]] glm::dvec2 size() const { return {width, height}; }
  [[nodiscard]] glm::dvec2 center() const { return glm::dvec2(left, top) + size() / 2.0; }
};

/// Returns where a view lies in a picture with these columns and rows of views.
Rect tile_at(Extent size, glm::uvec2 tiles, unsigned index);

/// A pass together with the values of its arguments.
class PassBuilder {
 public:
  /// Passes are named after their source, so that equal ones share a compilation.
  explicit PassBuilder(std::string name) : name_(std::move(name)) {
    pass_.label = "tandem_" + name_;
  }

  PassBuilder& constant(std::string name, std::int64_t value);
  PassBuilder& bind(Binding binding);
  PassBuilder& bind(std::string name, ResourceId id, Use use = Use::read) {
    return bind({std::move(name), id, use});
  }
  /// Binds the resource if there is one, and sets the constant `flag` to tell.
  PassBuilder& bind_if(std::string flag, std::string name, std::optional<ResourceId> id,
                       Use use = Use::read);

  /// `value` is an alternative of ArgumentValue, or a function of the frame's input that returns
  /// one.
  template <class T>
  PassBuilder& argument(std::string name, T value) {
    if constexpr (std::is_invocable_v<T, const FrameInput&>) {
      const ArgumentValue example = std::invoke_result_t<T, const FrameInput&>{};
      return argument({std::move(name), static_cast<ArgumentType>(example.index())},
                      std::move(value));
    } else {
      return argument(std::move(name), [value](const FrameInput&) { return value; });
    }
  }
  PassBuilder& argument(Argument declared, std::function<ArgumentValue(const FrameInput&)> value);
  PassBuilder& argument(std::string name, const Number& number, float otherwise);
  /// Adds `width` and `height`.
  PassBuilder& size(const Rect& rect);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Pass& pass() const { return pass_; }
  [[nodiscard]] std::vector<ArgumentValue> values(const FrameInput& input) const;

 private:
  std::string name_;
  Pass pass_;
  std::vector<std::function<ArgumentValue(const FrameInput&)>> values_;
};

/// Where a view lies in its picture.
struct Layout {
  Extent picture;
  /// The whole view, with its title and color bars.
  Rect tile;
  /// The part that shows the data.
  Rect content;
  /// The height of a line of text.
  int em = 0;

  /// Returns where the point at `pixel` would lie in the picture without the camera's pan and zoom.
  [[nodiscard]] glm::dvec2 unzoomed(const Camera& camera, glm::dvec2 pixel) const;
};

/// Collects the passes of one view.
struct Canvas {
  Plan& plan;
  const DeviceTraits& device;
  ResourceId picture;
  /// The view's resources start with this name.
  std::string name;
  Layout layout;
  /// These strips are still free for color bars.
  std::vector<Rect> bar_strips;
  std::vector<Recorder> dispatches;
  std::vector<Recorder> draws;

  ResourceId add_resource(std::string_view part, ElementFormat format, ArrayShape shape,
                          Kind kind = Kind::buffer);
  /// Adds a buffer with an element for each pixel of the content.
  ResourceId add_pixel_buffer(std::string_view part, ElementFormat format,
                              std::size_t per_pixel = 1);
  /// Views share a constant, and it is kept when the plan changes, so `key` must identify its data.
  ResourceId add_constant(const std::string& key, ElementFormat format, std::size_t count,
                          std::function<Array()> make);

  /// Adds the kernel of the pass's name in kernels/draw, and returns what dispatches it.
  [[nodiscard]] Recorder add_kernel(const PassBuilder& pass, Size3 threads, Size3 block = {256});
  /// These add a kernel that runs in every frame, after those that were added before it.
  void run(const PassBuilder& pass, Size3 threads, Size3 block = {256});
  void run_on_content(PassBuilder& pass, Size3 block = {32, 8});
  /// The kernel writes a rectangle of `picture`.
  void paint(PassBuilder& pass, const Rect& rect, Use use = Use::write);
  void clear(ResourceId id);

  /// Adds a draw that runs in every frame. `pass` replaces that of `drawing`.
  void draw(const PassBuilder& pass, Drawing drawing, unsigned vertices);
};

inline constexpr ElementFormat one_uint{Scalar::u32, 1};
inline constexpr ElementFormat two_uints{Scalar::u32, 2};

}  // namespace app::draws
