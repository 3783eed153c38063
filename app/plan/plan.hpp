#pragma once

// A scene at one size, described without any GPU API: its resources, and the passes that read and
// write them. Backends derive placement, barriers and hand-overs from this alone.

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/array.hpp"
#include "plan/device_traits.hpp"

namespace app {

struct StructType;

struct ElementFormat {
  Scalar scalar = Scalar::f32;
  unsigned channels = 4;
  /// This is set for a buffer of structs, whose channels are then each struct's u32 words.
  const StructType* structure = nullptr;

  bool operator==(const ElementFormat&) const = default;
  [[nodiscard]] std::size_t bytes() const { return channels * size_of(scalar); }
  /// Tells whether a buffer's element is 1, 2 or 4 channels of f32, i32 or u32. Draws take no
  /// others.
  [[nodiscard]] bool is_plain() const {
    return structure == nullptr && size_of(scalar) == 4 && channels != 3;
  }
};

inline constexpr ElementFormat rgba8{Scalar::u8, 4};
inline constexpr ElementFormat rgba16f{Scalar::f16, 4};
inline constexpr ElementFormat rgba32f{Scalar::f32, 4};
inline constexpr ElementFormat rg32f{Scalar::f32, 2};
inline constexpr ElementFormat r32f{Scalar::f32, 1};

enum class Kind { buffer, image };

inline constexpr std::array image_formats{rgba8, rgba16f, rgba32f, rg32f, r32f};

/// Returns scene.toml's name for a buffer's element type or an image's format. For an image or a
/// plain element, that is GLSL's name too.
std::string type_name(Kind kind, ElementFormat format);

enum class Role {
  state,     ///< Lives from frame to frame. Can be loaded and dumped, and survives a switch.
  output,    ///< Every frame writes all of it before reading it. Can be dumped.
  scratch,   ///< Like an output, but not for users.
  constant,  ///< Never changes after its initial data.
  input,     ///< Holds what Backend::fill() last copied into it. Passes only read it.
  internal,  ///< Lasts like state, but is not for users.
};

struct Resource {
  std::string name;
  Kind kind = Kind::buffer;
  /// Buffers hold structs, or 1 to 4 channels without padding. Images take the formats named above.
  ElementFormat format;
  /// Elements along each axis, slowest first and without the channels: {height, width} for images,
  /// or {depth, height, width} for 3D ones, which only kernels may touch.
  ArrayShape shape;
  Role role = Role::scratch;
  /// Makes the first contents, in `format`. Without it they are zero.
  std::function<Array()> initial;

  /// Tells whether the contents last from frame to frame.
  [[nodiscard]] bool persists() const { return role != Role::output && role != Role::scratch; }
  /// `shape`, then the channels if there are several.
  [[nodiscard]] ArrayShape array_shape() const;
  [[nodiscard]] std::size_t bytes() const;
  /// GLSL reaches bytes and halves through 32-bit words, so a buffer's memory is whole words.
  [[nodiscard]] std::size_t allocated_bytes() const { return (bytes() + 3) / 4 * 4; }
  /// Returns the extent of an image, or of one slice of it.
  [[nodiscard]] Extent extent() const;
  [[nodiscard]] bool is_volume() const { return kind == Kind::image && shape.size() == 3; }
  [[nodiscard]] unsigned depth() const {
    return is_volume() ? static_cast<unsigned>(shape.front()) : 1;
  }
};

using ResourceId = std::size_t;

enum class Use { read, write, read_write };

struct Binding {
  std::string name;  ///< What the source calls it.
  ResourceId resource = 0;
  Use use = Use::read;
  /// A dispatch or draw may bind one of these in place of `resource`, whose format they have.
  std::vector<ResourceId> alternatives;
  /// The kernel sees the buffer's memory as uint elements, whatever its format.
  bool as_words = false;

  [[nodiscard]] bool can_bind(ResourceId id) const;
};

enum class ArgumentType { f32, i32, u32, mat4, boolean, vec3 };

struct Argument {
  std::string name;
  /// Only draws take a mat4, and only as their first argument.
  ArgumentType type = ArgumentType::f32;

  [[nodiscard]] std::size_t words() const;
  /// Returns GLSL's name for the type.
  [[nodiscard]] std::string_view type_name() const;
};

struct Constant {
  std::string name;
  std::int64_t value = 0;
};

/// What kernels and draws have in common. The source sees each of these under its name.
struct Pass {
  std::string label;  ///< An identifier, from which the CUDA kernel gets its name.
  std::vector<Constant> constants;
  std::vector<Binding> bindings;
  std::vector<Argument> arguments;

  /// Returns the 32-bit word at which an argument starts. The layout is GLSL's, so a vec3 starts at
  /// a multiple of four words.
  [[nodiscard]] std::size_t argument_word(std::size_t index) const;
  [[nodiscard]] std::size_t argument_words() const { return argument_word(arguments.size()); }
};

struct Kernel {
  Pass pass;
  /// A body in the dialect. Or leave it empty, and give a whole source for each language.
  std::string body;
  std::string native_cuda;
  std::string native_glsl;
  Size3 block;
  /// Part of the scene's defined work, which benchmarks time, rather than of its picture.
  bool workload = false;
  /// Gives the same results with a block of any shape along this many axes, so that the user may
  /// choose one. Such a kernel is launched with Frame::cover().
  unsigned free_axes = 0;
  /// Calls count_round() in a loop whose length differs between threads.
  bool counts_rounds = false;
  /// The kernel is a user's, so its indices are checked.
  bool checked = false;
  /// Names the __global__ function in `native_cuda`, if the pass's label does not.
  std::string entry;
  /// The dynamic shared memory of each block of a native kernel.
  std::size_t shared_bytes = 0;
  /// Maps a parameter of the __global__ function to the binding or argument that it receives, where
  /// their names differ.
  std::map<std::string, std::string> bind;
};

enum class Primitive { triangles, lines, points };

/// `over` takes colors that are already multiplied by their alpha.
enum class Blend { none, add, over };

/// The test passes for a fragment that is nearer than the target's depth. `write` has no test.
enum class Depth { ignore, test, test_and_write, write };

/// Vertex shaders fetch from their buffers by VERTEX_INDEX and INSTANCE_INDEX. Images are bound as
/// linear samplers.
struct Drawing {
  Pass pass;
  Primitive primitive = Primitive::triangles;
  std::string vertex;
  std::string fragment;
  ResourceId target = 0;
  /// Clears the target to transparent black, and its depth, first.
  bool clear = true;
  Blend blend = Blend::none;
  Depth depth = Depth::ignore;
  /// A uint buffer whose elements become VERTEX_INDEX.
  std::optional<ResourceId> indices;
  /// A uint buffer in which kernels leave the numbers of vertices and of instances, then three
  /// zeros. The numbers given to Frame::draw() are then only estimates.
  std::optional<ResourceId> counts;
};

using KernelId = std::size_t;
using DrawingId = std::size_t;

class Frame;
struct FrameInput;

/// How much work one step of the workload kernels does, for rates such as "interactions/s".
struct Work {
  double amount = 0;
  std::string unit;
};

/// The texts of a user's source files, by absolute path.
using Sources = std::map<std::string, std::string, std::less<>>;

struct Plan {
  std::vector<Resource> resources;
  std::vector<Kernel> kernels;
  std::vector<Drawing> drawings;
  /// The rgba8 image that is shown.
  ResourceId display = 0;
  /// Further rgba8 images that can be shown beside it.
  std::vector<ResourceId> other_pictures;
  Work work;
  /// Lists one frame's passes. A frame that does not advance must leave the state as it is.
  std::function<void(const FrameInput&, Frame&)> record;
  /// Lists the dispatches that make the first state. Only a scene that makes it on the GPU has
  /// this.
  std::function<void(const FrameInput&, Frame&)> start;
  /// What kernels may name besides the program's own files.
  Sources sources;

  /// Returns `display`, then the other pictures.
  [[nodiscard]] std::vector<ResourceId> pictures() const;

  ResourceId add(Resource resource);
  KernelId add(Kernel kernel);
  DrawingId add(Drawing drawing);
};

/// Who touches a resource. Only what both sides touch has to be shared.
struct Accessors {
  bool kernel_reads = false;
  bool kernel_writes = false;
  bool drawn_from = false;  ///< A draw reads it, or it is shown.
  bool drawn_to = false;
  bool depth_tested = false;
  bool filled = false;

  bool operator==(const Accessors&) const = default;
  [[nodiscard]] bool compute() const { return kernel_reads || kernel_writes; }
  [[nodiscard]] bool graphics() const { return drawn_from || drawn_to || filled; }
  [[nodiscard]] bool shared() const { return compute() && graphics(); }
};

std::vector<Accessors> accessors_of(const Plan& plan);

unsigned count_bindings(const Plan& plan, std::span<const Binding> bindings, Kind kind);

/// Throws an InputError that names the limit if the device cannot hold or launch the plan.
void require_fits(const Plan& plan, const DeviceTraits& device);

/// Returns enough blocks to cover the given number of threads along each axis.
Size3 grid_covering(Size3 threads, Size3 block);

constexpr unsigned divide_up(unsigned value, unsigned divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace app
