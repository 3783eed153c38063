// [[draws]] in scene.toml, and the galaxy's view of loaded bodies.

#include <gmock/gmock.h>

#include <glm/glm.hpp>

#include <cmath>
#include <random>

#include "scenes/builtin/scenes.hpp"
#include "scenes/user/parse.hpp"
#include "support/errors.hpp"
#include "support/on_backend.hpp"

namespace app {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view declarations = R"(format = 1
parameters.lift = { default = 0, min = -9, max = 9 }
parameters.map = { choices = ["gray", "viridis"], default = "gray" }
structs.Vertex = { heat = "float", place = "vec4" }
buffers.corners = { type = "Vertex", size = 3 }
buffers.triples = { type = "float", size = 9 }
buffers.mouse = { type = "vec2", size = 1 }
buffers.grid = { type = "int", size = [2, 2] }
images.picture = { type = "r32f", size = [2, 2] }
passes = [{ name = "fill", kernel = "fill.kernel", threads = 3, write = ["corners", "triples", "mouse", "grid"], arguments = ["mouse_x", "mouse_y"] }]
)";

constexpr std::string_view fill_kernel = R"(KERNEL {
  uint i = global_index().x;
  if (i >= 3u) return;
  vec3 p = vec3(i == 0u ? -1.0f : i == 1u ? 1.0f : 0.0f, i == 2u ? 1.0f : -1.0f, 0.0f);
  corners[i].place = vec4(p, 0.0f);
  corners[i].heat = float(i);
  for (uint c = 0u; c < 3u; ++c) triples[3u * i + c] = p[c];
  grid[i] = int(i) + 1;
  mouse[0] = vec2(mouse_x, mouse_y);
})";

Scene open_with(const ScratchFolder& scratch, const std::string& draws) {
  scratch.write("scene.toml", std::string(declarations) + draws);
  scratch.write("fill.kernel", std::string(fill_kernel));
  folder::Files files;
  return folder::open_scene(scratch.path(), files);
}

glm::u8vec4 pixel(Simulation& simulation, std::size_t x, std::size_t y) {
  const Array picture = simulation.read_picture();
  return picture.as<glm::u8vec4>()[y * picture.shape[1] + x];
}

using SceneDraws = OnEachBackend;

TEST_P(SceneDraws, UsersShadersMoveAndColorAMeshOfStructs) {
  folder.write("own.vert",
               "layout(location = 0) out float gain;\nvoid main() { surface_position.y += lift; "
               "gain = triples[7]; }");
  folder.write("own.frag",
               "layout(location = 0) in float gain;\nvoid main() { fragment_color = "
               "vec3(surface_color.r, gain, 0.0); }");
  const Scene scene = open_with(folder, R"(camera.distance = 4
[[draws]]
triangles = "corners.place"
colors = "corners.heat"
colormap = "map"
vertex = "own.vert"
fragment = "own.frag"
read = ["triples"]
arguments = ["lift"])");
  Simulation simulation = start(scene);
  simulation.step();
  // The pixel shows (0.06, -0.06), where the corners' heats of 0, 1 and 2 mix to 1.23.
  EXPECT_NEAR(pixel(simulation, 16, 12).r, 255 * 1.234 / 2, 2);
  EXPECT_EQ(pixel(simulation, 16, 12).g, 255);
  Simulation lifted = start(scene, {{"lift", 3}});
  lifted.step();
  EXPECT_LT(pixel(lifted, 16, 12).g, 20);

  folder.write("own.frag", "void main() {\n  fragment_color = unknown;\n}");
  const Scene broken = open(folder.path());
  EXPECT_THAT([&] { start(broken); }, ThrowsMessage<InputError>(HasSubstr("own.frag:2")));
}

TEST_P(SceneDraws, TheMouseIsRelativeToAField) {
  const Scene scene = open_with(folder, "[[draws]]\nfield = 'grid'\ncolormap = 'gray'");
  Simulation simulation = start(scene);
  simulation.step({.position = {10.0F / 32, 0.75F}});
  EXPECT_THAT(simulation.read("mouse").as<float>(),
              testing::ElementsAre(testing::FloatEq(0.25F), testing::FloatEq(0.75F)));
  EXPECT_EQ(pixel(simulation, 10, 6), glm::u8vec4(85, 85, 85, 255));
  EXPECT_EQ(pixel(simulation, 10, 18), glm::u8vec4(255));
}

TEST_P(SceneDraws, LabelsHoldTheirNumbersToFourDigits) {
  folder.write("scene.toml", R"(format = 1
buffers.numbers = { type = "float", size = 256 }
buffers.labels = { type = "uvec4", size = 256 }
buffers.glyphs = { type = "uint", size = 1 }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "k", kernel = "k.kernel", threads = 256, read = ["numbers", "glyphs"], write = ["labels"] }]
)");
  folder.write("k.kernel", R"(CONSTANT uint glyph_width = 1u;
CONSTANT uint glyph_height = 1u;
#include "kernels/draw/labels.kernel"
KERNEL { labels[local_index()] = uvec4(format_number(numbers[local_index()], 4), 0u); })");
  const std::vector<std::pair<float, std::string>> known{{0, "0"},
                                                         {1, "1"},
                                                         {-0.25F, "-0.25"},
                                                         {0.001F, "0.001"},
                                                         {9.9999F, "10"},
                                                         {1234567, "1234567"},
                                                         {1e7F, "1e7"},
                                                         {9.9999e-5F, "1e-4"},
                                                         {-3.4028e38F, "-3.403e38"}};
  Array numbers(Scalar::f32, {256});
  std::mt19937 random(7);
  std::uniform_real_distribution<double> exponent(-36, 38);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers.set(i, i < known.size() ? known[i].first
                                    : (i % 3 == 0 ? -1 : 1) *
                                          std::pow(10, exponent(random) / (i % 2 == 0 ? 1 : 6)));
  const Scene scene = open(folder.path());
  Simulation simulation = start(scene, {}, {{"numbers", numbers}});
  simulation.step();
  const Array labels = simulation.read("labels");
  for (std::size_t i = 0; const glm::uvec4 label : labels.as<glm::uvec4>()) {
    std::string text;
    for (unsigned k = 0; k < label.z; ++k)
      text += std::string_view("0123456789.-e").at((k < 8 ? label.x : label.y) >> 4 * (k % 8) & 15);
    if (i < known.size()) {
      EXPECT_EQ(text, known[i].second);
    }
    EXPECT_LE(text.size(), 10);
    EXPECT_NEAR(std::stod(text), numbers.at(i), 5.1e-4 * std::abs(numbers.at(i))) << text;
    ++i;
  }
}

TEST_P(SceneDraws, TheGalaxyFramesLoadedBodies) {
  const Scene scene = galaxy_scene();
  const auto picture_of = [&](glm::vec3 center, float radius) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    Array bodies(Scalar::f32, {500, 4});
    for (glm::vec4& body : bodies.as<glm::vec4>())
      body = {center + radius * glm::vec3{normal(random), normal(random), normal(random)}, 1};
    bodies.as<glm::vec4>()[0].x = 1e12F;
    Simulation simulation = start(scene, {}, {{"position", bodies}});
    simulation.redraw();
    return simulation.read_picture();
  };
  const Array small = picture_of({}, 1e-3F);
  const Array far = picture_of({3e5F, -1e5F, 0}, 1e3F);
  int lit = 0;
  for (std::size_t i = 0; i < small.size(); ++i) {
    ASSERT_NEAR(small.at(i), far.at(i), 2) << i;
    lit += i % 4 == 2 && small.at(i) > 30 ? 1 : 0;
  }
  EXPECT_GT(lit, 50);
}

INSTANTIATE_TEST_SUITE_P(, SceneDraws, testing::ValuesIn(all_backends()), backend_name);

TEST(DrawsInSceneFiles, TheBenchmarksMakePlans) {
  for (const auto& entry : std::filesystem::directory_iterator(TANDEM_SOURCE "/tests/benchmarks")) {
    if (!entry.is_directory()) continue;
    folder::Files files;
    const Scene scene = folder::to_scene(folder::parse(entry.path(), files));
    const Parameters parameters(scene.parameters, DeviceClass::discrete);
    const Plan plan = scene.plan({parameters, {}, {1920, 1080}, {}});
    EXPECT_GE(plan.work.amount, 1e8) << entry.path();
  }
}

TEST(DrawsInSceneFiles, MistakesAreRefusedAtTheirLine) {
  const ScratchFolder scratch;
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"colors = 'triples'", "11: a draw needs exactly one of the keys"},
           {"points = 'corners'",
            "12: unknown buffer or image 'corners'; choose from: corners.heat"},
           {"points = 'picture'", "12: 'points' must be a buffer"},
           {"points = 'corners.heat'", "11: 'corners' has one channel"},
           {"points = 'triples'\ncolors = 'grid'",
            "11: 'grid' has 4 elements, but it colors 3 positions"},
           {"points = 'triples'\ncolormap = 'gray'", "13: 'colormap' needs 'colors'"},
           {"points = 'triples'\nradius = -1", "13: 'radius' must be from 0"},
           {"triangles = 'triples'\nindices = 'triples'", "11: 'triples' must hold integers"},
           {"lines = 'triples'\ncolor = [255, 128, 0]", "13: 'color' must be from 0 to 1"},
           {"triangles = 'mouse'", "11: 'mouse' makes 0 triangles"},
           {"lines = 'triples'\nread = ['grid']",
            "13: 'read' needs a 'vertex' or 'fragment' shader"},
           {"field = 'triples'", "12: a field needs a size with 2 axes"},
           {"field = 'grid'\ncolormap = 'virids'",
            "13: unknown colormap 'virids'; did you mean 'viridis'"},
           {"field = 'grid'\nlog = true\nrange = [0, 1]",
            "14: the 'range' of a logarithmic scale must be positive"},
           {"field = 'grid'\nchannel = 1", "13: 'channel' must be from 0 to 0"},
           {"field = 'grid'\n[[draws]]\nplot = 'triples'",
            "13: a scene can draw only one field or plot"},
           {"volume = 'grid'", "12: a volume needs a size with 3 axes"}}) {
    const std::string text = "[[draws]]\n" + keys;
    EXPECT_THAT([&] { open_with(scratch, text); },
                ThrowsMessage<InputError>(HasSubstr("scene.toml:" + message)));
  }
}

}  // namespace
}  // namespace app
