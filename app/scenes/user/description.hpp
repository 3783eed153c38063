#pragma once

// What a scene.toml says, checked but not yet given any sizes.

#include "plan/algorithms.hpp"
#include "plan/scene.hpp"
#include "scenes/user/expression.hpp"
#include "scenes/user/picture.hpp"

namespace app::folder {

struct Size {
  /// Width first. Empty means the viewport.
  std::vector<Expression> axes;

  [[nodiscard]] std::size_t rank() const { return axes.empty() ? 2 : axes.size(); }
  /// Throws an InputError if the size is out of range. `owner` names the resource or pass there.
  [[nodiscard]] Size3 evaluate(const Parameters& values, Extent viewport,
                               const std::string& owner) const;
  /// Returns the names of the parameters that it depends on.
  [[nodiscard]] std::set<std::string> parameters() const;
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
  unsigned substep = 0;
  unsigned substep_count = 1;
};

/// Something that a pass can take as an argument.
struct Value {
  std::string name;
  ArgumentType type = ArgumentType::f32;
  std::function<double(const ArgumentContext&)> at;
  /// A pass that takes the value can use these too.
  std::vector<Constant> constants;
};

struct PassEntry {
  std::string name;
  When when = When::step;
  /// These are keys of Description::sources. If the first is set, the others are not.
  std::string kernel;
  std::string cuda;
  std::string glsl;
  /// Kernel has fields with the same names as these three.
  std::string entry;
  std::map<std::string, std::string> bind;
  Expression shared_bytes{0};
  Size threads;
  Size3 block;
  /// The pass names no block, so the inspector may choose one.
  bool any_block = false;
  Expression repeat;
  std::vector<Touch> touches;
  std::vector<Value> arguments;
  /// These are set to zero before the pass.
  std::vector<ResourceId> clears;
  /// A scan, sort or reduction has this in place of a source. It adds its kernels to the plan.
  std::function<Algorithm(Plan&, const DeviceTraits&)> add_algorithm;

  [[nodiscard]] bool has_source() const {
    return !(kernel.empty() && cuda.empty() && glsl.empty());
  }
};

/// Consecutive passes that run several times in each frame.
struct Substeps {
  std::size_t first_pass = 0;
  std::size_t pass_count = 1;
  Expression count;
};

struct Description {
  std::filesystem::path folder;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<ResourceEntry> resources;
  std::vector<PassEntry> passes;
  std::vector<Substeps> substeps;
  /// The arrays are null until to_scene() has loaded them.
  DefaultFiles default_files;
  PictureEntry picture;
  CrossCheck cross_check;
  Sources sources;
  /// Maps each name that kernels can see to the "FILE:LINE" that declares it.
  std::map<std::string, std::string> declarations;
};

/// Returns what a pass that swaps the resource `name` calls the copy that it writes.
inline std::string next_name(const std::string& name) { return "next_" + name; }

/// Returns what Value::at gave, as an argument of the value's type.
ArgumentValue typed(ArgumentType type, double value);

/// Returns the values that Tandem supplies to every scene.
std::vector<Value> supplied_values(double time_step);
/// `substep` and `substep_count`.
std::vector<Value> substep_values();
Value parameter_value(const Parameter& parameter);
/// NAME_width, NAME_height, NAME_depth and NAME_count.
std::vector<Value> size_values(const std::string& name, ResourceId resource);

/// Returns the scene, as the engine takes it. Its default files have been loaded, but its kernels
/// have not been compiled.
Scene to_scene(Description description);

}  // namespace app::folder
