#include "scenes/user/description.hpp"

namespace app::folder {

using enum ArgumentType;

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

Value parameter_value(const Parameter& parameter) {
  return {
      parameter.name, parameter.values == Values::real ? f32 : i32,
      [name = parameter.name](const ArgumentContext& now) { return now.input.parameters[name]; }};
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
