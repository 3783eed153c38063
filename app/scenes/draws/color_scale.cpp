#include "scenes/draws/color_scale.hpp"

#include <glm/vec4.hpp>

#include <algorithm>
#include <cmath>
#include <format>

#include "scenes/draws/text.hpp"

namespace app::draws {
namespace {

constexpr unsigned colors_per_map = 256;

Array all_color_maps() {
  Array table(Scalar::f32, {color_map_names().size() * colors_per_map, 4});
  for (std::size_t i = 0; glm::vec4& color : table.as<glm::vec4>()) {
    color = {map_color(i / colors_per_map,
                       static_cast<float>(i % colors_per_map) / (colors_per_map - 1)),
             1};
    ++i;
  }
  return table;
}

}  // namespace

ResourceId add_color_scale(Canvas& canvas, const Values& values, const ColorScale& scale,
                           float white) {
  constexpr unsigned block = 256;
  const auto blocks = static_cast<unsigned>(
      std::clamp<std::size_t>(element_count(values.shape) / (std::size_t{8} * block), 1, 2048));
  const ResourceId ranges = canvas.add_resource("ranges", rgba32f, {blocks});
  const ResourceId result = canvas.add_resource("color_scale", rgba32f, {2 + colors_per_map});
  const auto logarithmic = [=](const FrameInput& input) {
    return scale.logarithmic.at(input, 0) != 0 ? 1U : 0U;
  };
  const auto needs_range = [=](const FrameInput& input) {
    const auto is_given = [&](const Number& end) {
      const float value = end.at(input, NAN);
      return logarithmic(input) != 0 ? value > 0 : !std::isnan(value);
    };
    return !is_given(scale.low) || !is_given(scale.high);
  };
  const auto color_map = [=](const FrameInput& input) {
    const auto last = static_cast<float>(color_map_names().size() - 1);
    return static_cast<unsigned>(std::clamp(scale.color_map.at(input, 0), 0.0F, last));
  };

  PassBuilder range("range");
  bind_cells(canvas.plan, range, values);
  range.constant("RANGED_CHANNELS", std::min(shown_channels(values), white > 0 ? 3U : 4U))
      .bind("ranges", ranges, Use::write);
  canvas.dispatches.emplace_back([=, find = canvas.add_kernel(range, {blocks * block})](
                                     const FrameInput& input, Frame& frame) {
    if (needs_range(input)) find(input, frame);
  });

  PassBuilder make("make_scale");
  make.bind("ranges", ranges)
      .bind("color_maps",
            canvas.add_constant("color_maps", rgba32f, color_map_names().size() * colors_per_map,
                                all_color_maps))
      .bind("color_scale", result, Use::write)
      .argument("range_count",
                [=](const FrameInput& input) { return needs_range(input) ? blocks : 0; })
      .argument("color_map", color_map)
      .argument("diverging",
                [=](const FrameInput& input) {
                  return color_map_names()[color_map(input)] == "coolwarm" ? 1U : 0U;
                })
      .argument("logarithmic", logarithmic)
      .argument("given_low", scale.low, NAN)
      .argument("given_high", scale.high, NAN)
      .argument("white", white);
  canvas.run(make, {colors_per_map}, {colors_per_map});
  return result;
}

ResourceId add_color_map(Canvas& canvas, const Values& values, const ColorScale& scale) {
  const ResourceId result = add_color_scale(canvas, values, scale);
  if (!scale.color_bar || canvas.bar_strips.empty()) return result;
  PassBuilder bar("color_bar");
  bind_glyphs(canvas, bar.bind("color_scale", result));
  canvas.paint(bar, canvas.bar_strips.back());
  canvas.bar_strips.pop_back();
  return result;
}

std::function<void(PassBuilder&)> add_coloring(Canvas& canvas, const Coloring& coloring,
                                               std::size_t count, glm::vec3 usual_color) {
  if (!coloring.values) {
    return [color = coloring.color.value_or(usual_color)](PassBuilder& pass) {
      pass.constant("COLORING", 0).argument("uniform_color", color);
    };
  }
  const Values values = resolve(canvas.plan, *coloring.values);
  if (element_count(values.shape) != count) {
    refuse(canvas.plan, values,
           std::format("has {} elements, but it colors {} positions", element_count(values.shape),
                       count));
  }
  if (shown_channels(values) == 2)
    refuse(canvas.plan, values, "has 2 channels, but colors have 1, 3 or 4");
  std::optional<ResourceId> scale;
  if (shown_channels(values) == 1) scale = add_color_map(canvas, values, coloring.scale);
  return [=, &plan = canvas.plan](PassBuilder& pass) {
    bind_values(plan, pass.constant("COLORING", scale ? 2 : 1), "drawn_colors", values);
    if (scale) pass.bind("color_scale", *scale);
  };
}

}  // namespace app::draws
