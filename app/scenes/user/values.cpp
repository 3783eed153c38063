#include "scenes/user/description.hpp"
#include "scenes/user/scope.hpp"

namespace app::folder {

using enum ArgumentType;

ArgumentValue typed(ArgumentType type, double value) {
  if (type == f32) return static_cast<float>(value);
  if (type == boolean) return value != 0;
  if (type == vec3) {
    const auto [red, green, blue] = unpack_color(value);
    return glm::vec3(red, green, blue);
  }
  return static_cast<int>(static_cast<std::int64_t>(value));
}

std::vector<Value> supplied_values(double time_step) {
  const auto frame = [](const ArgumentContext& now) {
    return static_cast<double>(now.input.shown_step());
  };
  return {{"time", f32, [=](const ArgumentContext& now) { return frame(now) * time_step; }},
          {"frame", i32, frame},
          {"iteration", i32, [](const ArgumentContext& now) { return now.iteration; }},
          {"mouse_x", f32, [](const ArgumentContext& now) { return now.input.pointer.position.x; }},
          {"mouse_y", f32, [](const ArgumentContext& now) { return now.input.pointer.position.y; }},
          {"mouse_down", i32, [](const ArgumentContext& now) { return now.input.pointer.down; }},
          {"camera_x", f32, [](const ArgumentContext& now) { return now.input.camera.eye().x; }},
          {"camera_y", f32, [](const ArgumentContext& now) { return now.input.camera.eye().y; }},
          {"camera_z", f32, [](const ArgumentContext& now) { return now.input.camera.eye().z; }}};
}

std::vector<Value> substep_values() {
  return {{"substep", i32, [](const ArgumentContext& now) { return now.substep; }},
          {"substep_count", i32, [](const ArgumentContext& now) { return now.substep_count; }}};
}

Value parameter_value(const Parameter& parameter) {
  // These are in the order of Values.
  constexpr std::array types{f32, i32, i32, boolean, i32, vec3};
  Value value{
      parameter.name, types.at(static_cast<std::size_t>(parameter.values)),
      [name = parameter.name](const ArgumentContext& now) { return now.input.parameters[name]; }};
  for (std::int64_t index = 0; const std::string& choice : parameter.choices) {
    const std::string name = parameter.name + '_' + choice;
    if (is_identifier(name)) value.constants.push_back({name, index});
    ++index;
  }
  return value;
}

std::vector<Value> size_values(const std::string& name, ResourceId resource) {
  return {
      {name + "_width", i32, [=](const ArgumentContext& now) { return now.sizes[resource].x; }},
      {name + "_height", i32, [=](const ArgumentContext& now) { return now.sizes[resource].y; }},
      {name + "_depth", i32, [=](const ArgumentContext& now) { return now.sizes[resource].z; }},
      {name + "_count", i32, [=](const ArgumentContext& now) {
         const Size3 size = now.sizes[resource];
         return size.x * size.y * size.z;
       }}};
}

}  // namespace app::folder
