#include <algorithm>
#include <climits>
#include <cmath>

#include "scenes/draws/color_scale.hpp"
#include "scenes/draws/field.hpp"
#include "scenes/draws/text.hpp"

namespace app::draws {
namespace {

/// The indices that a plot's columns show. Kernels get them as a whole part and a small rest.
struct IndexAxis {
  double first;
  double per_column;
  /// Ticks lie at the multiples of this.
  int interval;

  [[nodiscard]] int whole(int unit) const {
    return static_cast<int>(std::clamp(first, 0.0, 2e9) / unit);
  }
  [[nodiscard]] float rest(int unit) const {
    return static_cast<float>(first - static_cast<double>(whole(unit)) * unit);
  }
};

/// Returns the least of 1, 2, 5, 10, 20 and so on that is at least `least`, up to a limit.
int round_interval(double least) {
  for (int unit = 1; unit < 100'000'000; unit *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (unit * factor >= least) return unit * factor;
    }
  }
  return 200'000'000;
}

}  // namespace

ElementFinder add_plot(Canvas& canvas, const Plot& plot) {
  Values values = resolve(canvas.plan, plot.values);
  const std::size_t count = element_count(values.shape);
  if (count > 1'000'000'000)
    refuse(canvas.plan, values, "is past a plot's limit of 1,000,000,000 values");
  const Layout layout = canvas.layout;
  const Rect content = layout.content;
  const int em = layout.em;
  const bool labeled = content.width >= 14 * em && content.height >= 7 * em;
  const Rect frame =
      labeled ? Rect{5 * em + em / 2, em, content.width - 8 * em, content.height - 3 * em}
              : Rect{0, 0, content.width, std::max(content.height - 1, 1)};
  const auto axis = [=](const FrameInput& input) {
    const double left = content.left + frame.left;
    const double per_pixel =
        std::max(static_cast<double>(count) - 1, 1.0) / std::max(frame.width - 1, 1);
    const double per_column = per_pixel / input.camera.zoom();
    return IndexAxis{(layout.unzoomed(input.camera, {left, 0}).x - left - 0.5) * per_pixel,
                     per_column, round_interval(6 * em * per_column)};
  };
  const auto cover = [=](const FrameInput& input) {
    return static_cast<float>(axis(input).per_column);
  };

  const auto x_at = [=, ends = plot.x_range.value_or(std::array{0.0, 1.0})](int column) {
    return [=](const FrameInput& input) {
      const double index = axis(input).first + column * axis(input).per_column;
      return static_cast<float>(
          std::lerp(ends[0], ends[1], index / std::max(static_cast<double>(count) - 1, 1.0)));
    };
  };

  const auto columns = static_cast<unsigned>(frame.width);
  const ResourceId scale = add_color_scale(canvas, values, plot.scale);
  const ResourceId spans = canvas.add_resource("spans", rgba32f, {columns, 2});
  constexpr unsigned block = 64;
  PassBuilder reduce("plot_columns");
  bind_cells(canvas.plan, reduce, values);
  reduce.bind("color_scale", scale)
      .bind("spans", spans, Use::write)
      .argument("count", static_cast<int>(count))
      .argument("cover", cover)
      .argument("first_index", [=](const FrameInput& input) { return axis(input).whole(1); })
      .argument("offset", [=](const FrameInput& input) { return axis(input).rest(1); });
  canvas.run(reduce, {columns * block}, {block});

  PassBuilder pass("plot");
  bind_glyphs(canvas, pass);
  pass.constant("LINES", shown_channels(values))
      .bind("color_scale", scale)
      .bind("spans", spans)
      .argument("frame_left", frame.left)
      .argument("frame_top", frame.top)
      .argument("frame_width", frame.width)
      .argument("frame_height", frame.height)
      .argument("count", static_cast<int>(count))
      .argument("cover", cover)
      .constant("HAS_X_RANGE", plot.x_range.has_value())
      .argument("x_low", x_at(0))
      .argument("x_high", x_at(frame.width))
      .argument("interval", [=](const FrameInput& input) { return axis(input).interval; })
      .argument("first_tick",
                [=](const FrameInput& input) { return axis(input).whole(axis(input).interval); })
      .argument("first_tick_offset",
                [=](const FrameInput& input) { return -axis(input).rest(axis(input).interval); });
  canvas.paint(pass, content);
  return [=](const FrameInput& input, glm::dvec2 pixel) -> std::optional<std::size_t> {
    const double column = pixel.x - content.left - frame.left;
    const double index = std::round(axis(input).first + column * axis(input).per_column);
    if (column < 0 || column > frame.width || index < 0 || index >= static_cast<double>(count))
      return std::nullopt;
    return static_cast<std::size_t>(index);
  };
}

}  // namespace app::draws
