#include "scenes/view/relevance.hpp"
#include "support/errors.hpp"
#include "support/utf8.hpp"
#include "ui/panels/control_map.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {
namespace {

/// Returns `values` with the sizes that the scene's files require.
Parameters fitted_to_files(const Configuration& configuration, Parameters values) {
  const Scene& scene = *configuration.scene;
  for (const std::string& name : scene.loadable) {
    const Array* array = first_array(*configuration.loaded, scene.default_files, name);
    if (array == nullptr) continue;
    Array header;
    header.shape = array->shape;
    try {
      scene.fit(name, header, values);
    } catch (const InputError&) {
      // The window gives the reason if it is asked to run these values.
      continue;
    }
  }
  return values;
}

bool is_fixed_by_file(const Configuration& configuration, const Parameter& parameter) {
  if (parameter.effect == Effect::live || !parameter.is_number()) return false;
  Parameters moved = configuration.parameters;
  const double other = moved[parameter.name] == parameter.min ? parameter.max : parameter.min;
  moved.set(parameter.name, other);
  return fitted_to_files(configuration, moved)[parameter.name] != other;
}

void loaded_files(Controls& controls) {
  const float width = ImGui::GetContentRegionAvail().x;
  std::optional<std::string> unloaded;
  for (const auto& [name, array] : *controls.wanted.loaded) {
    const std::string& path = controls.loaded_paths[name];
    row_label(name);
    ImGui::AlignTextToFramePadding();
    clipped_text(to_valid_utf8(std::filesystem::path(path).filename().string()), width - em(12.2F));
    tooltip(to_valid_utf8(path));
    ImGui::SameLine();
    if (choice_button("Unload##" + name, false, -FLT_MIN)) unloaded = name;
    tooltip("Start the scene over without this file");
  }
  if (!unloaded) return;
  State rest;
  for (const auto& entry : *controls.wanted.loaded) {
    if (entry.first != *unloaded) rest.insert(entry);
  }
  controls.wanted.loaded = std::make_shared<State>(std::move(rest));
  controls.wanted.parameters = fitted_to_files(controls.wanted, controls.wanted.parameters);
}

void presets(Configuration& wanted, DeviceClass device) {
  const Scene& scene = *wanted.scene;
  std::vector<std::string> names;
  std::vector<Parameters> values;
  const auto offer = [&](const Preset& preset) {
    Parameters chosen(scene.parameters, device);
    for (const Setting& setting : preset.settings) chosen.set(setting.name, setting.value);
    names.push_back(preset.name);
    values.push_back(fitted_to_files(wanted, chosen));
  };
  offer({"Default"});
  std::ranges::for_each(scene.presets, offer);
  const auto current = std::ranges::find(values, wanted.parameters);
  row_label("preset");
  const std::string shown = current == values.end() ? "Custom" : names[current - values.begin()];
  if (const auto chosen = combo("##preset", shown, names)) wanted.parameters = values[*chosen];
  name_control("preset");
}

}  // namespace

void scene_controls(Controls& controls, DeviceClass device) {
  if (controls.extra_controls) controls.extra_controls();
  loaded_files(controls);
  Configuration& wanted = controls.wanted;
  if (!wanted.scene->parameters.empty()) presets(wanted, device);
  const bool viewing = wanted.scene->is_still();
  for (const Parameter& parameter : wanted.scene->parameters) {
    if (viewing && !view::has_effect(parameter.name, wanted.parameters)) continue;
    parameter_control(parameter, wanted.parameters,
                      is_fixed_by_file(wanted, parameter) ? "The loaded file fixes this" : "");
  }
  hint(wanted.scene->mouse_help);
}

}  // namespace app::ui
