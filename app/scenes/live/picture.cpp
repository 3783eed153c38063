#include "scenes/live/picture.hpp"

#include <glm/vec4.hpp>

#include <algorithm>

#include "scenes/draws/values.hpp"

namespace app::live {
namespace {

constexpr unsigned stops_per_map = 5;
constexpr std::array<std::string_view, 3> map_names{"thermal", "gray", "diverging"};
constexpr std::array<std::array<glm::vec3, stops_per_map>, map_names.size()> stops{
    {{{{0.02, 0.02, 0.15},
       {0.33, 0.08, 0.50},
       {0.80, 0.22, 0.30},
       {0.98, 0.60, 0.12},
       {1.00, 0.98, 0.75}}},
     {{glm::vec3(0), glm::vec3(0.25), glm::vec3(0.5), glm::vec3(0.75), glm::vec3(1)}},
     {{{0.08, 0.20, 0.60},
       {0.45, 0.62, 0.88},
       {0.97, 0.97, 0.97},
       {0.92, 0.52, 0.40},
       {0.62, 0.05, 0.10}}}}};
constexpr std::size_t stop_count = map_names.size() * stops_per_map;

Array stop_table() {
  Array table(Scalar::f32, {stop_count, 4});
  for (std::size_t i = 0; glm::vec4& color : table.as<glm::vec4>()) {
    color = {stops.at(i / stops_per_map).at(i % stops_per_map), 1};
    ++i;
  }
  return table;
}

}  // namespace

void paint_picture(draws::Canvas& canvas, const draws::Values& pixels,
                   const std::shared_ptr<const Style>& style) {
  const draws::Values values = resolve(canvas.plan, pixels);
  const glm::dvec2 view = canvas.layout.tile.size();
  const glm::dvec2 picture(sides_of(values).x, sides_of(values).y);
  draws::PassBuilder pass("nearest_pixels");
  bind_cells(canvas.plan, pass, values);
  for (const int end : {0, 1}) {
    pass.argument(end == 0 ? "corner_x" : "corner_y", [=](const FrameInput&) {
      return static_cast<float>(style->picture_camera.to_picture({}, view, picture)[end]);
    });
    pass.argument(end == 0 ? "low" : "high", [=](const FrameInput&) {
      return static_cast<float>(style->range().value_or(std::array{0.0, 1.0}).at(end));
    });
  }
  const auto cover = [=](const FrameInput&) {
    return static_cast<float>(style->picture_camera.scale(view, picture));
  };
  const auto first_stop = [=](const FrameInput&) {
    const auto index = std::ranges::find(map_names, style->color_map()) - map_names.begin();
    return static_cast<unsigned>(index % std::ssize(map_names)) * stops_per_map;
  };
  pass.constant("STOPS", stops_per_map)
      .bind("stops", canvas.add_constant("picture_stops", rgba32f, stop_count, stop_table))
      .argument("cover", cover)
      .argument("first_stop", first_stop);
  canvas.paint(pass, canvas.layout.tile);
}

}  // namespace app::live
