// GLSL's own spelling on every backend. arithmetic_test.cpp has its functions.

#include <gmock/gmock.h>

#include <cmath>
#include <format>
#include <random>

#include "support/files.hpp"
#include "support/on_backend.hpp"

namespace app {
namespace {

class Spelling : public OnEachBackend {
 protected:
  Scene open_in_both_languages() {
    Scene scene = open(folder.path());
    if (const MissingLanguage* missing = scene.broken_language())
      throw std::runtime_error(missing->reason);
    return scene;
  }
};

TEST_P(Spelling, MeansWhatGlslSays) {
  folder.write("scene.toml", R"(format = 1
parameters.one = { default = 1, min = 0, max = 2 }
buffers.failed = { type = "int", size = 100 }
buffers.points = { type = "vec4", size = 5 }
images.flat_image = { type = "r32f", size = [3, 2] }
images.picture = { type = "rgba8", size = [2, 1] }
draw.image = "picture"
passes = [{ name = "k", kernel = "k.kernel", threads = 1, block = 1, read = "flat_image", write = "failed", update = ["points", "picture"], arguments = ["one"] }]
)");
  folder.write("k.kernel", read_file(TANDEM_SOURCE "/tests/unit/spelling.kernel"));
  const Scene scene = open_in_both_languages();
  Simulation simulation = start(scene);
  simulation.step();
  const Array failed = simulation.read("failed");
  std::size_t checks = 0;
  for (; checks < failed.size() && failed.at(checks) >= 0; ++checks)
    EXPECT_EQ(failed.at(checks), 0) << "spelling.kernel fails the check on this line";
  EXPECT_THAT(checks, testing::AllOf(testing::Gt(40), testing::Lt(failed.size())));
}

TEST_P(Spelling, AScenesNamesMayBeThoseOfFunctions) {
  std::string parameters;
  std::string arguments;
  std::string sum;
  for (const char* name : {"step", "mod", "sign", "floor", "mix", "reflect", "inverse", "any",
                           "ballot", "warp_sum", "barrier", "texture", "rgb"}) {
    parameters += std::format("parameters.{} = {{ default = 1, min = 0, max = 2 }}\n", name);
    arguments += std::format("\"{}\", ", name);
    sum += std::format(" + {}", name);
  }
  folder.write("scene.toml", std::format(R"(format = 1
{}buffers.equal = {{ type = "float", size = 1 }}
images.distance = {{ type = "r32f", size = [1, 1] }}
draw.image = "distance"
passes = [{{ name = "k", kernel = "k.kernel", threads = 1, read = "distance", write = "equal", arguments = [{}] }}]
)",
                                         parameters, arguments));
  folder.write("k.kernel",
               "KERNEL { equal[0] = textureLod(distance, vec2(0), 0.).rgb.r" + sum + "; }");
  const Scene scene = open_in_both_languages();
  Simulation simulation = start(scene);
  simulation.step();
  EXPECT_EQ(simulation.read("equal").at(0), 13);
}

/// Filters an array of one channel, which repeats. The coordinates start with the fastest axis.
double filtered(const Array& image, std::span<const int> sides, std::span<const double> at) {
  double sum = 0;
  for (unsigned corner = 0; corner < 1U << sides.size(); ++corner) {
    double weight = 1;
    int index = 0;
    for (std::size_t axis = sides.size(); axis-- > 0;) {
      const double place = at[axis] * sides[axis] - 0.5;
      const double texel = std::floor(place) + (corner >> axis & 1U);
      weight *= 1 - std::abs(place - texel);
      index = index * sides[axis] + (static_cast<int>(texel) + 8 * sides[axis]) % sides[axis];
    }
    sum += weight * image.at(static_cast<std::size_t>(index));
  }
  return sum;
}

TEST_P(Spelling, TexturesAreFilteredAndRepeat) {
  folder.write("scene.toml", R"(format = 1
buffers.at = { type = "vec4", size = 256 }
buffers.got = { type = "vec2", size = 256 }
images.sheet = { type = "r32f", size = [5, 3] }
images.cloud = { type = "r32f", size = [4, 1, 7] }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "k", kernel = "k.kernel", threads = "at", read = ["at", "sheet", "cloud"], write = "got" }]
)");
  folder.write("k.kernel", R"(
float density(sampler3D volume, vec3 p) { return textureLod(volume, p, 0.).r; }
KERNEL {
  uint i = global_index().x;
  got[i] = vec2(texture(sheet, at[i].xy).r, density(cloud, at[i].xyz));
})");
  std::mt19937 random(17);
  const auto random_array = [&](const ArrayShape& shape) {
    Array array(Scalar::f32, shape);
    for (std::size_t n = 0; n < array.size(); ++n)
      array.set(n, std::uniform_real_distribution(-2.0, 2.0)(random));
    return array;
  };
  Array at = random_array({256, 4});
  for (std::size_t n = 0; n < 16; ++n) at.set(n, std::array{0.0, 1.0, -1e-9, -1.0}.at(n / 4));
  const Array sheet = random_array({3, 5});
  const Array cloud = random_array({7, 1, 4});
  const Scene scene = open_in_both_languages();
  Simulation simulation = start(scene, {}, {{"at", at}, {"sheet", sheet}, {"cloud", cloud}});
  simulation.step();
  const Array got = simulation.read("got");
  for (std::size_t n = 0; n < 256; ++n) {
    const std::array place{at.at(4 * n), at.at(4 * n + 1), at.at(4 * n + 2)};
    ASSERT_NEAR(got.at(2 * n), filtered(sheet, std::array{5, 3}, place), 1e-5) << n;
    ASSERT_NEAR(got.at(2 * n + 1), filtered(cloud, std::array{4, 1, 7}, place), 1e-5) << n;
  }
}

INSTANTIATE_TEST_SUITE_P(On, Spelling, testing::ValuesIn(all_backends()), backend_name);

/// Returns what GLSL's compiler and then CUDA's say about a kernel.
std::array<std::string, 2> errors_in(const std::string& kernel) {
  ScratchFolder folder;
  folder.write("scene.toml", R"(format = 1
parameters.speed = { default = 1, min = 0, max = 2 }
buffers.level = { type = "float", size = 4 }
buffers.source = { type = "float", size = 4 }
buffers.result = { type = "float", size = 4 }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "move", kernel = "k.kernel", threads = 1, read = ["source", "picture"], write = "result" }]
)");
  folder.write("k.kernel", kernel);
  try {
    folder::Files files;
    folder::open_scene(folder.path(), files);
  } catch (const InputError& error) {
    const std::string text = error.what();
    const std::size_t cuda = text.find("\nCUDA: ");
    return {text.substr(0, cuda), text.substr(cuda)};
  }
  return {};
}

TEST(KernelErrors, ShowTheLineAsWrittenAndNameTheRemedy) {
  using testing::HasSubstr;
  const auto errors = errors_in("KERNEL {\n\t/* é */\tfloat a = vec2(.5).yx.x * speed;\n}");
  for (const std::string& log : errors) {
    EXPECT_THAT(log, HasSubstr("\n  /* é */ float a = vec2(.5).yx.x * speed;"
                               "\n                                    ^"
                               "\n  Add \"speed\" to the 'arguments' of the pass 'move'"));
  }
  for (const std::string& log : errors_in("KERNEL { level[0] = 1.; }"))
    EXPECT_THAT(log, HasSubstr("Add \"level\" to 'read', 'write' or 'update'"));
}

TEST(KernelErrors, NameTheListThatAllowsAnAccess) {
  for (const std::string access :
       {"source[0] = 1.;", "float a = result[0];", "store_pixel(picture, 0, 0, vec4(1));"}) {
    // CUDA allows some of these, so a second error keeps the scene from opening.
    EXPECT_THAT(errors_in("KERNEL { " + access + " }\nwrong")[0],
                testing::HasSubstr("list it under 'update' in the pass 'move'"));
  }
}

TEST(KernelErrors, SuggestOnlyWhatIsClose) {
  for (const std::string& log : errors_in("KERNEL { float a = smothstep(0., 1., .5); }"))
    EXPECT_THAT(log, testing::HasSubstr("Did you mean 'smoothstep'?"));
  for (const std::string& log : errors_in("KERNEL { float a = gravity; }"))
    EXPECT_THAT(log,
                testing::AllOf(testing::HasSubstr("gravity"), Not(testing::HasSubstr("mean"))));
}

}  // namespace
}  // namespace app
