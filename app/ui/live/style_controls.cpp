#include "ui/live/style_controls.hpp"

#include <format>
#include <numeric>

#include "scenes/live/scene.hpp"
#include "ui/panels/control_map.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {

void StyleControls::draw(const std::vector<live::View>& job_views) {
  if (job_views.empty()) return hint("The program has shown no array yet.");
  std::vector<std::string> names(job_views.size());
  std::ranges::transform(job_views, names.begin(), &live::View::name);
  row_label("view");
  chosen = combo("##view", names.at(chosen), names).value_or(chosen);
  name_control("view");
  const live::View& view = job_views[chosen];
  if (view.description) hint(view.description->shape_and_type());
  if (!view.problem.empty()) hint(view.problem);
  const std::optional<view::Subject> subject = view.subject();
  if (!subject || !view::has_range(*subject)) return;

  live::Style& style = *view.style;
  if (view::has_color_map(*subject) && !view.is_picture()) color_map_row(style);
  range_rows(style);
  if (!view.is_picture()) {
    row_label("log");
    changed_ |= ImGui::Checkbox("##log", &style.logarithmic);
    name_control("log");
  }
  if (subject->reading.kind != view::ViewKind::volume) return;
  const auto [low, high] = std::ranges::minmax(drawn_range_);
  double level = style.level.value_or(std::midpoint(low, high));
  row_label("level");
  if (slider("##level", level, low, high, "%.5g")) {
    style.level = level;
    changed_ = true;
  }
  tooltip("The value at the isosurface");
}

void StyleControls::color_map_row(live::Style& style) {
  const std::vector<std::string>& names = draws::color_map_names();
  row_label("color_map");
  const std::string shown = style.color_map().empty() ? names.front() : style.color_map();
  if (const std::optional<std::size_t> index = combo("##color map", shown, names)) {
    style.from_user.color_map = names[*index];
    changed_ = true;
  }
  name_control("color_map");
}

void StyleControls::range_rows(live::Style& style) {
  std::array range = style.range().value_or(drawn_range_);
  const auto speed = static_cast<float>(std::abs(range[1] - range[0]) / 200);
  row_label("range");
  bool edited = ImGui::DragScalarN("##range", ImGuiDataType_Double, range.data(), 2, speed, nullptr,
                                   nullptr, "%.4g", ImGuiSliderFlags_NoRoundToFormat);
  tooltip("Drag an end of the scale, or double-click to type it");
  bool is_fixed = style.from_user.range.has_value();
  row_label("keep range");
  if (ImGui::Checkbox("##keep range", &is_fixed)) {
    style.from_user.range.reset();
    edited = is_fixed;
    changed_ = true;
  }
  name_control("keep range");
  tooltip("Keeps this range, whatever the program and its data ask for");
  if (!edited || !std::isfinite(range[1] - range[0]) || range[0] == range[1]) return;
  style.from_user.range = range;
  changed_ = true;
}

void StyleControls::read_range(Simulation& simulation) {
  const std::string name = std::format("tandem_picture_{}_color_scale", chosen);
  const std::optional<ResourceId> id = live::find_resource(simulation.plan(), name);
  if (!id) return;
  const Array scale = simulation.backend().read(*id);
  if (scale.at(0) != scale.at(1)) drawn_range_ = {scale.at(0), scale.at(1)};
}

}  // namespace app::ui
