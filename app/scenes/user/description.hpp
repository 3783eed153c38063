#pragma once

// What a scene.toml says, checked but not yet given any sizes.

#include <variant>

#include "plan/scene.hpp"

namespace app::folder {

/// A number, or the name of a whole-number parameter.
using Count = std::variant<unsigned, std::string>;

struct Size {
  /// Width first. Empty means the viewport.
  std::vector<Count> axes;

  [[nodiscard]] std::size_t rank() const { return axes.empty() ? 2 : axes.size(); }
};

struct ResourceEntry {
  std::string name;
  Kind kind = Kind::buffer;
  ElementFormat format;
  Size size;
  Role role = Role::state;
};

enum class When { start, step, draw };

enum class Access { read, write, update, swap };

struct Touch {
  ResourceId resource = 0;
  Access access = Access::read;
};

/// What a pass's arguments may be computed from.
struct ArgumentContext {
  const FrameInput& input;
  /// The size of each resource, in the description's order.
  const std::vector<Size3>& sizes;
  unsigned iteration = 0;
};

/// Something that a pass can take as an argument.
struct Value {
  std::string name;
  ArgumentType type = ArgumentType::f32;
  std::function<double(const ArgumentContext&)> at;
};

struct PassEntry {
  std::string name;
  When when = When::step;
  /// Keys of Description::sources. Either the first is set, or at least one of the others.
  std::string kernel;
  std::string cuda;
  std::string glsl;
  Size threads;
  Size3 block;
  /// The pass names no block, so the inspector may choose one.
  bool any_block = false;
  Count repeat = 1U;
  std::vector<Touch> touches;
  std::vector<Value> arguments;
};

struct Description {
  std::filesystem::path folder;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<ResourceEntry> resources;
  std::vector<PassEntry> passes;
  std::optional<ResourceId> image;
  std::optional<ResourceId> points;
  std::optional<ResourceId> colours;
  std::optional<Camera> camera;
  CrossCheck cross_check;
  Sources sources;
  /// Maps each name that kernels can see to the "FILE:LINE" that declares it.
  std::map<std::string, std::string> declarations;
};

/// Returns what a pass that swaps the resource `name` calls the copy that it writes.
inline std::string next_name(const std::string& name) { return "next_" + name; }

/// Returns the values that Tandem supplies to every scene.
std::vector<Value> supplied_values(double time_step);
Value parameter_value(const Parameter& parameter);
/// NAME_width, NAME_height, NAME_depth and NAME_count.
std::vector<Value> size_values(const std::string& name, ResourceId resource);

/// Returns the scene, as the engine takes it. Its kernels have not been compiled.
Scene to_scene(Description description);

/// Adds what draws the description's image and points to the plan, whose first resources must be
/// the description's, and returns what records those draws.
std::function<void(const Camera&, Frame&)> add_picture(const Description& description,
                                                       Extent viewport, Plan& plan);

}  // namespace app::folder
