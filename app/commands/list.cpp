#include <nlohmann/json.hpp>

#include <utility>

#include "commands/commands.hpp"
#include "scenes/builtin/scenes.hpp"
#include "scenes/user/examples.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const Parameter& parameter, double initial) {
  constexpr std::array types{"real", "integer", "power of two", "bool", "choice", "color"};
  Json entry{{"name", parameter.name},
             {"help", parameter.help},
             {"type", types.at(static_cast<std::size_t>(parameter.values))},
             {"default", parameter.spell(initial)}};
  if (parameter.is_number())
    entry.update({{"default", initial}, {"min", parameter.min}, {"max", parameter.max}});
  if (parameter.values == Values::boolean) entry["default"] = initial != 0;
  if (parameter.values == Values::choice) entry["choices"] = parameter.choices;
  return entry;
}

Json describe(const Scene& scene, DeviceClass device) {
  const Parameters defaults(scene.parameters, device);
  Json parameters = Json::array();
  for (const Parameter& each : scene.parameters)
    parameters.push_back(describe(each, defaults[each.name]));
  return {{"name", scene.name},
          {"summary", scene.summary},
          {"folder", scene.user_info ? Json(scene.user_info->folder.string()) : Json()},
          {"parameters", parameters},
          {"loadable", scene.loadable}};
}

Json describe_all() {
  Devices devices({});
  Json all{{"scenes", Json::array()}, {"backends", Json::array()}, {"devices", Json::array()}};
  std::optional<DeviceClass> first_device;
  for (const BackendInfo& backend_info : known_backends()) {
    const auto obstacle = obstacle_to(backend_info, devices);
    if (!obstacle && !first_device) first_device = open_backend(backend_info, devices).device_class;
    all["backends"].push_back({{"name", backend_info.name},
                               {"summary", backend_info.summary},
                               {"available", !obstacle},
                               {"reason", obstacle ? Json(*obstacle) : Json()}});
  }
  for (const std::vector<Scene>* scenes : {&built_in_scenes(), &folder::examples()}) {
    for (const Scene& scene : *scenes)
      all["scenes"].push_back(describe(scene, first_device.value_or(DeviceClass::discrete)));
  }
  for (const ListedDevice& device : devices.list()) {
    all["devices"].push_back({{"number", all["devices"].size()},
                              {"name", device.name},
                              {"uuid", tandem::to_string(device.uuid)},
                              {"cuda", device.cuda}});
  }
  return all;
}

std::string text(const Json& value) {
  if (value.is_number()) return std::format("{:.12g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string allowed_values(const Json& parameter) {
  if (parameter.contains("min")) return text(parameter["min"]) + " to " + text(parameter["max"]);
  if (parameter.contains("choices")) return join(parameter["choices"], ", ", text);
  return parameter["type"] == "bool" ? "true or false" : "#rrggbb or r,g,b";
}

void print(const Json& all) {
  std::cout << "Scenes\n";
  for (bool examples = false; const Json& scene : all["scenes"]) {
    if (!scene["folder"].is_null() && !std::exchange(examples, true)) {
      std::cout << std::format("\nExample scenes, in {}\n",
                               std::filesystem::path(text(scene["folder"])).parent_path().string());
    }
    std::cout << std::format("  {}: {}\n", text(scene["name"]), text(scene["summary"]));
    for (const Json& each : scene["parameters"]) {
      std::cout << std::format("    {:<24} {} ({})\n",
                               text(each["name"]) + "=" + text(each["default"]), text(each["help"]),
                               allowed_values(each));
    }
  }
  std::cout << "\nBackends\n";
  for (const Json& backend : all["backends"]) {
    std::cout << std::format("  {:<15} {}\n", text(backend["name"]), text(backend["summary"]));
    if (!backend["reason"].is_null())
      std::cout << std::format("  {:<15} unavailable: {}\n", "", text(backend["reason"]));
  }
  std::cout << "\nDevices\n";
  for (const Json& device : all["devices"]) {
    std::cout << std::format("  {}  {}  {}\n", text(device["number"]), text(device["uuid"]),
                             text(device["name"]));
  }
}

}  // namespace

int list_command(bool json) {
  const Json all = describe_all();
  if (json) {
    std::cout << all.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else {
    print(all);
  }
  return 0;
}

}  // namespace app
