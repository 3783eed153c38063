#include <algorithm>
#include <cmath>

#include "ui/panels/control_map.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {
namespace {

// Each of these returns whether the user has changed the value.

bool number(const char* id, const Parameter& parameter, double& value) {
  const char* format = parameter.values == Values::real ? "%.5g" : "%.0f";
  const bool logarithmic = parameter.logarithmic || parameter.values == Values::power_of_two;
  if (!slider(id, value, parameter.min, parameter.max, format, logarithmic)) return false;
  if (parameter.values == Values::integer) value = std::round(value);
  if (parameter.values == Values::power_of_two) value = std::exp2(std::round(std::log2(value)));
  value = std::clamp(value, parameter.min, parameter.max);
  return true;
}

bool checkbox(const char* id, const Parameter& /*parameter*/, double& value) {
  bool on = value != 0;
  const bool changed = ImGui::Checkbox(id, &on);
  value = on ? 1 : 0;
  return changed;
}

bool choice_list(const char* id, const Parameter& parameter, double& value) {
  const auto chosen = combo(id, parameter.spell(value), parameter.choices);
  if (chosen) value = static_cast<double>(*chosen);
  return chosen.has_value();
}

bool color_picker(const char* id, const Parameter& /*parameter*/, double& value) {
  Color color = unpack_color(value);
  const bool changed = ImGui::ColorEdit3(id, color.data(), ImGuiColorEditFlags_DisplayHex);
  value = pack_color(color);
  return changed;
}

}  // namespace

void parameter_control(const Parameter& parameter, Parameters& values,
                       const std::string& obstacle) {
  // These are in the order of Values.
  constexpr std::array controls{number, number, number, checkbox, choice_list, color_picker};
  row_label(parameter.name);
  double value = values[parameter.name];
  const std::string id = "##parameter " + parameter.name;
  // The value of a disabled control is still worth reading.
  ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, 0.6F);
  ImGui::BeginDisabled(!obstacle.empty());
  ImGui::PopStyleVar();
  if (controls.at(static_cast<std::size_t>(parameter.values))(id.c_str(), parameter, value))
    values.set(parameter.name, value);
  ImGui::EndDisabled();
  name_control(parameter.name);
  if (!obstacle.empty()) return tooltip(obstacle);
  const std::string help = parameter.help +
                           (parameter.effect == Effect::restart ? " (restarts the scene)" : "") +
                           (parameter.is_number() ? "\nCtrl+click to type a value" : "");
  if (!help.empty()) tooltip(help);
}

}  // namespace app::ui
