#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const Scene& scene, DeviceClass device) {
  constexpr std::array types{"real", "integer", "power of two"};
  const Parameters defaults(scene.parameters, device);
  Json parameters = Json::array();
  for (const Parameter& each : scene.parameters) {
    parameters.push_back({{"name", each.name},
                          {"help", each.help},
                          {"type", types.at(static_cast<std::size_t>(each.values))},
                          {"default", defaults[each.name]},
                          {"min", each.min},
                          {"max", each.max}});
  }
  return {{"name", scene.name},
          {"summary", scene.summary},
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
  for (const Scene& scene : built_in_scenes())
    all["scenes"].push_back(describe(scene, first_device.value_or(DeviceClass::discrete)));
  for (const ListedDevice& device : devices.list()) {
    all["devices"].push_back({{"number", all["devices"].size()},
                              {"name", device.name},
                              {"uuid", tandem::to_string(device.uuid)},
                              {"cuda", device.cuda}});
  }
  return all;
}

void print(const Json& all) {
  const auto text = [](const Json& value) {
    return value.is_number() ? std::format("{:.12g}", value.get<double>())
                             : value.get<std::string>();
  };
  std::cout << "Scenes\n";
  for (const Json& scene : all["scenes"]) {
    std::cout << std::format("  {}: {}\n", text(scene["name"]), text(scene["summary"]));
    for (const Json& each : scene["parameters"]) {
      std::cout << std::format("    {:<24} {} ({} to {})\n",
                               text(each["name"]) + "=" + text(each["default"]), text(each["help"]),
                               text(each["min"]), text(each["max"]));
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
