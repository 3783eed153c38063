// Buffers of bytes, halves, doubles, packed vectors and structs hold the same on every backend.

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "compile/compute_shader.hpp"
#include "data/npy.hpp"
#include "data/struct_type.hpp"
#include "scenes/loading.hpp"
#include "support/on_backend.hpp"
#include "support/text.hpp"
#include "tools/verify/arrays.hpp"

namespace app {
namespace {

using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

constexpr std::string_view body_struct = R"(
[structs.Body]
id = "uint"
position = "vec3"
mass = "float"
trail = "vec2[2]"
energy = "double"
)";

/// The same struct with the padding that std430 gives it.
struct Body {
  std::uint32_t id = 0;
  alignas(16) std::array<float, 3> position{};
  float mass = 0;
  std::array<float, 4> trail{};
  double energy = 0;
};
static_assert(sizeof(Body) == 64);

Array array_of(const std::vector<Body>& bodies) {
  Array array(Scalar::u32, {bodies.size(), sizeof(Body) / 4});
  std::ranges::copy(bodies, array.as<Body>().begin());
  return array;
}

class BufferTypes : public OnEachBackend {
 protected:
  Scene scene_with(const std::string& keys) {
    folder.write("scene.toml",
                 "format = 1\nimages.picture = { type = \"rgba8\", size = [1, 1] }\n"
                 "draw.image = \"picture\"\n" +
                     keys);
    Scene scene = open(folder.path());
    if (const MissingLanguage* broken = scene.broken_language()) ADD_FAILURE() << broken->reason;
    return scene;
  }

  /// Returns numbers from 0 to 255 for integers, and otherwise halves of every magnitude.
  Array random_array(Scalar scalar, ArrayShape shape) {
    Array array(scalar, std::move(shape));
    for (std::size_t i = 0; i < array.size(); ++i) {
      const auto bits = static_cast<std::uint16_t>(random_() % 0x7000 | (random_() & 0x8000));
      array.set(i, is_float(scalar) ? static_cast<double>(std::bit_cast<_Float16>(bits))
                                    : static_cast<double>(random_() % 256));
    }
    return array;
  }

 private:
  std::mt19937 random_{17};
};

TEST_P(BufferTypes, NarrowAndPackedElementsAreReadAndWritten) {
  // 301 elements end inside a word, and neighbors in one word belong to different blocks.
  constexpr std::size_t count = 301;
  const std::vector<std::pair<std::string, ElementFormat>> buffers{
      {"b1", {Scalar::u8, 1}},  {"b2", {Scalar::u8, 2}},  {"b3", {Scalar::u8, 3}},
      {"b4", {Scalar::u8, 4}},  {"h1", {Scalar::f16, 1}}, {"h2", {Scalar::f16, 2}},
      {"h3", {Scalar::f16, 3}}, {"h4", {Scalar::f16, 4}}, {"f3", {Scalar::f32, 3}},
      {"i3", {Scalar::i32, 3}}};
  std::string keys;
  State loaded;
  for (const auto& [name, format] : buffers) {
    keys += std::format("buffers.{} = {{ type = \"{}\", size = {} }}\n", name,
                        type_name(Kind::buffer, format), count);
    loaded[name] =
        random_array(format.scalar,
                     format.channels == 1 ? ArrayShape{count} : ArrayShape{count, format.channels});
  }
  folder.write("k.kernel", R"(KERNEL {
    uint i = global_index().x;
    if (i >= 301u) return;
    b1[i] = b1[i] * 3u + 1u;
    b2[i] = b2[i] * 3u + 1u;
    for (int c = 0; c < 3; ++c) b3[i][c] = b3[i][c] * 3u + 1u;
    b4[i] *= 3u;
    b4[i] += uvec4(1u);
    h1[i] = min(h1[i], 60000.0f) * 3.0f;
    h2[i].x *= 3.0f;
    h2[i].y *= 3.0f;
    h3[i] = h3[i] * 3.0f;
    h4[i] *= 3.0f;
    f3[i] = f3[i] * 3.0f;
    i3[i] *= 3;
    for (int c = 0; c < 3; ++c) atomic_add(i3[i][c], 1);
  })");
  const Scene scene = scene_with(keys + R"([[passes]]
name = "k"
kernel = "k.kernel"
threads = 301
block = 7
update = ["b1", "b2", "b3", "b4", "h1", "h2", "h3", "h4", "f3", "i3"]
)");
  Simulation simulation = start(scene, {}, loaded);
  simulation.step();
  for (const auto& [name, given] : loaded) {
    Array expected = given;
    for (std::size_t i = 0; i < given.size(); ++i) {
      const double tripled = given.at(i) * 3 + (is_float(given.scalar) ? 0 : 1);
      expected.set(i, given.scalar == Scalar::u8 ? std::fmod(tripled, 256) : tripled);
    }
    EXPECT_TRUE(simulation.read(name) == expected) << name;
  }
}

TEST_P(BufferTypes, StructsAndDoublesAreSwappedAndCleared) {
  folder.write("k.kernel", R"(KERNEL {
    uint i = global_index().x;
    if (i >= 5u) return;
    Body body = bodies[4u - i];
    body.position += vec3(bodies[i].mass);
    body.trail[i % 2u].y = float(flags[i]);
    body.energy += sums[i];
    next_bodies[i] = body;
    next_bodies[i].id += counts[i];
    next_flags[i] = flags[i] + 1u;
    counts[i] = 9u;
    sums[i] = sums[i] * sums[i];
  })");
  const Scene scene = scene_with(R"(buffers.bodies = { type = "Body", size = 5 }
buffers.flags = { type = "byte", size = 5 }
buffers.counts = { type = "byte", size = 5 }
buffers.sums = { type = "double", size = 5 }
passes = [{ name = "k", kernel = "k.kernel", threads = 5, swap = ["bodies", "flags"], update = ["sums", "counts"], clear = "counts" }]
)" + std::string(body_struct));
  std::vector<Body> bodies(5);
  Array sums(Scalar::f64, {5});
  for (std::uint32_t i = 0; i < 5; ++i) {
    const auto real = static_cast<float>(i);
    bodies[i] = {i, {real, 1, 2}, 10 * real, {1, 2, 3, 4}, 1e100 * i};
    sums.set(i, 1 + std::ldexp(i, -26));
  }
  const Array flags = random_array(Scalar::u8, {5});
  Simulation simulation = start(scene, {},
                                {{"bodies", array_of(bodies)},
                                 {"sums", sums},
                                 {"flags", flags},
                                 {"counts", random_array(Scalar::u8, {5})}});
  simulation.step();
  const Array after = simulation.read("bodies");
  for (std::size_t i = 0; i < 5; ++i) {
    Body expected = bodies[4 - i];
    for (float& axis : expected.position) axis += bodies[i].mass;
    expected.trail.at(i % 2 * 2 + 1) = static_cast<float>(flags.at(i));
    const Body& got = after.as<Body>()[i];
    EXPECT_EQ(std::tie(got.id, got.position, got.mass, got.trail),
              std::tie(expected.id, expected.position, expected.mass, expected.trail));
    EXPECT_EQ(got.energy, expected.energy + sums.at(i));
    EXPECT_EQ(simulation.read("sums").at(i), sums.at(i) * sums.at(i));
    EXPECT_EQ(simulation.read("flags").at(i), std::fmod(flags.at(i) + 1, 256));
  }
}

TEST_P(BufferTypes, IndicesAreCheckedToTheElement) {
  folder.write("k.kernel", R"(KERNEL {
    if (which == 0) flags[5 + which] = 1u;
    if (which == 1) bodies[1 + which].trail[1] = vec2(1.0f);
    if (which == 2) levels[0] = levels[1 + which];
  })");
  const Scene scene = scene_with(R"(buffers.bodies = { type = "Body", size = 2 }
buffers.flags = { type = "byte", size = 5 }
buffers.levels = { type = "half", size = 3 }
passes = [{ name = "k", kernel = "k.kernel", threads = 1, block = 1, update = ["bodies", "flags", "levels"], arguments = "which" }]
parameters.which = { type = "int", default = 0, min = 0, max = 2 }
)" + std::string(body_struct));
  double which = 0;
  for (const char* message : {"5 of 'flags', which ends at 4", "2 of 'bodies', which ends at 1",
                              "3 of 'levels', which ends at 2"}) {
    Simulation simulation =
        start(scene, {{"which", which++}}, {}, {.continue_on_bounds_error = true});
    simulation.step();
    simulation.backend().finish();
    ASSERT_THAT(simulation.backend().take_bounds_violation(), Optional(HasSubstr(message)));
    EXPECT_TRUE(simulation.read("flags") == Array(Scalar::u8, {5}));
    EXPECT_TRUE(simulation.read("bodies") == Array(Scalar::u32, {2, 16}));
  }
}

TEST_P(BufferTypes, NativePassesTakeThemToo) {
  folder.write("k.cu", R"(#include <cuda_fp16.h>
__global__ void k(const unsigned char* flags, half* levels, float3* points, Body* bodies) {
  const int i = threadIdx.x;
  levels[i] = __float2half(flags[i] * 0.5f);
  points[i] = make_float3(i, flags[i], 2);
  bodies[i].energy = flags[i];
})");
  folder.write("k.comp", R"(#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = BLOCK_X) in;
layout(std430, binding = 0) readonly buffer Flags { uint8_t flags[]; };
layout(std430, binding = 1) buffer Levels { float16_t levels[]; };
layout(std430, binding = 2) buffer Points { vec3 points[]; };
layout(std430, binding = 3) buffer Bodies { Body bodies[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  levels[i] = float16_t(float(uint(flags[i])) * 0.5);
  points[i] = vec3(i, uint(flags[i]), 2);
  bodies[i].energy = uint(flags[i]);
})");
  const Scene scene = scene_with(R"(buffers.bodies = { type = "Body", size = 5 }
buffers.flags = { type = "byte", size = 5 }
buffers.levels = { type = "half", size = 5 }
buffers.points = { type = "vec3", size = 5 }
passes = [{ name = "k", cuda = "k.cu", glsl = "k.comp", threads = 5, block = 5, read = "flags", update = ["levels", "points", "bodies"] }]
)" + std::string(body_struct));
  const Array flags = random_array(Scalar::u8, {5});
  Simulation simulation = start(scene, {}, {{"flags", flags}});
  simulation.step();
  const Array bodies = simulation.read("bodies");
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_EQ(simulation.read("levels").at(i), flags.at(i) / 2);
    EXPECT_EQ(simulation.read("points").at(3 * i + 1), flags.at(i));
    EXPECT_EQ(bodies.as<Body>()[i].energy, flags.at(i));
  }
}

INSTANTIATE_TEST_SUITE_P(On, BufferTypes, testing::ValuesIn(all_backends()), backend_name);

Scene open_with(const std::string& keys, const std::string& kernel) {
  const ScratchFolder folder;
  folder.write("k.kernel", kernel);
  folder.write("scene.toml", R"(format = 1
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "k", kernel = "k.kernel", threads = 1, update = "data" }]
)" + keys);
  folder::Files files;
  return folder::open_scene(folder.path(), files);
}

TEST(Structs, MistakesAreRefusedAtTheirLine) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"structs.body = { x = 'float' }", "start with A to Z"},
           {"structs.Body = {}", "at least one field"},
           {"structs.Body = { x = 'half' }", "a field cannot be 'half'"},
           {"structs.Body = { x = 'float[0]' }", "a field cannot be 'float[0]'"},
           {"structs.Body = { 'x; y' = 'float' }", "cannot name a field"},
           {"structs.Body = { x = 'vec3[2]' }", "use \"vec4[2]\""},
           {"structs.Body = { x = 'dvec4[999999]' }", "the limit is 1024"}}) {
    EXPECT_THAT([&] { open_with(keys, "KERNEL {}"); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(":5: "), HasSubstr(message))));
  }
}

TEST(Bytes, TakeNoAtomicsInEitherLanguage) {
  EXPECT_THAT(
      [] {
        open_with("buffers.data = { type = 'byte', size = 4 }",
                  "KERNEL { atomic_add(data[0], 1u); }");
      },
      ThrowsMessage<InputError>(HasSubstr("atomic operations do not work on 'data'")));
}

Plan plan_of(const Scene& scene) {
  return scene.plan({{scene.parameters, DeviceClass::software}, {}, {1, 1}, {}});
}

TEST(Doubles, AreRefusedWhereTheDeviceHasNone) {
  const Plan plan = plan_of(
      open_with("buffers.data = { type = 'double', size = 4 }", "KERNEL { data[0] = data[1]; }"));
  DeviceTraits device;
  device.doubles = false;
  EXPECT_THAT([&] { return ComputeShader(plan, plan.kernels[0], device, Math::fast).compile(); },
              ThrowsMessage<CompileError>(HasSubstr("it uses doubles")));
}

TEST(BufferFiles, AreLoadedAsTheyWereDumped) {
  const Scene scene = open_with(R"(buffers.data = { type = "Body", size = [1, 2] }
buffers.flags = { type = "byte3", size = 5 }
buffers.levels = { type = "half", size = 5 }
buffers.sums = { type = "dvec2", size = 5 }
)" + std::string(body_struct),
                                "KERNEL {}");
  const ScratchFolder folder;
  const Plan plan = plan_of(scene);
  for (const Resource& resource : plan.resources) {
    if (resource.kind != Kind::buffer) continue;
    Array array(resource.format.scalar, resource.array_shape());
    for (std::size_t i = 0; i < array.size(); ++i) array.set(i, static_cast<double>(i) * 50 / 3);
    if (resource.format.structure != nullptr) {
      array = Array(array.scalar, array.shape);
      for (Body& body : array.as<Body>()) {
        body.id = UINT32_MAX - 1;
        body.trail = {1, 2, 3, 0.1F};
        body.energy = 1e300 / 3;
      }
    }
    write_npy(folder / "a.npy", array, resource.format.structure);
    EXPECT_TRUE(load_resource(scene, resource.name, folder / "a.npy") == array) << resource.name;
  }
}

const StructType& body_type() {
  return lay_out_struct("Body", {{"id", Scalar::u32},
                                 {"position", Scalar::f32, 3},
                                 {"mass"},
                                 {"trail", Scalar::f32, 2, 2},
                                 {"energy", Scalar::f64}});
}

TEST(Structs, AreDescribedForNumPyWithTheirPadding) {
  EXPECT_EQ(numpy_description(body_type()),
            "[('id', '<u4'), ('', '|V12'), ('position', '<f4', (3,)), ('mass', '<f4'), "
            "('trail', '<f4', (2, 2)), ('energy', '<f8'), ('', '|V8'), ]");
}

std::string failures(const Array& actual, const Array& expected, const ResourceInfo& resource,
                     bool unordered = false) {
  Tolerances tolerances;
  tolerances.resources[resource.name].unordered = unordered;
  std::string names;
  for (const Measure& measure : compare_arrays(actual, expected, resource, tolerances).measures) {
    if (!measure.passes()) names += measure.name + ';';
  }
  return names;
}

TEST(Structs, AreComparedByTheTypesOfTheirFields) {
  const ResourceInfo resource{"bodies", Role::state, 16, false, Kind::buffer, &body_type()};
  const std::vector<Body> expected{{100000, {1, 2, 3}, 1, {}, 1e100}, {7, {4, 5, 6}, 2, {}, 2e100}};
  std::vector<Body> actual = expected;
  actual[0].mass = std::nextafter(1.0F, 2.0F);
  Array padded = array_of(actual);
  padded.set(1, 12345);
  EXPECT_EQ(failures(padded, array_of(expected), resource), "");
  std::swap(actual[0], actual[1]);
  EXPECT_EQ(failures(array_of(actual), array_of(expected), resource, true), "");
  ++actual[1].id;
  EXPECT_EQ(failures(array_of(actual), array_of(expected), resource, true),
            "field 'id' unequal values;");
  actual = expected;
  actual[1].energy = NAN;
  EXPECT_EQ(failures(array_of(actual), array_of(expected), resource),
            "field 'energy' NaN or infinity;");
}

TEST(Bytes, AreComparedExactlyInABuffer) {
  const Array zeros(Scalar::u8, {100});
  Array other = zeros;
  other.set(3, 1);
  EXPECT_EQ(failures(other, zeros, {"flags", Role::output, 1, false, Kind::buffer}),
            "unequal values;");
}

}  // namespace
}  // namespace app
