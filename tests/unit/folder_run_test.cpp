// Scenes from folders on every backend that can run, against results worked out on the host.

#include <gmock/gmock.h>

#include <cmath>

#include "engine/editing.hpp"
#include "scenes/builtin/reference.hpp"
#include "support/files.hpp"
#include "support/on_backend.hpp"

namespace app {
namespace {

using OwnScene = OnEachBackend;

TEST_P(OwnScene, ReactionDiffusionFollowsItsEquations) {
  constexpr int width = 61;
  constexpr int height = 47;
  const Scene scene = open(TANDEM_SOURCE "/assets/scenes/reaction-diffusion");
  Array first(Scalar::f32, {height, width, 2});
  for (std::size_t i = 0; i < first.size(); ++i)
    first.set(i, 0.4 + 0.3 * std::sin(0.37 * static_cast<double>(i)));
  for (const int repeats : {1, 4, 5}) {
    Simulation simulation =
        start(scene, {{"speed", static_cast<double>(repeats)}, {"variety", 0}}, {{"cells", first}});
    std::vector<double> cells = to_doubles(first);
    for (int step = 0; step < 2; ++step) simulation.step();
    for (int iteration = 0; iteration < 2 * repeats; ++iteration) {
      const std::vector<double> old = cells;
      for (int i = 0; i < std::ssize(old); ++i) {
        const auto at = [&](int dx, int dy, int chemical) {
          const int x = std::clamp(i / 2 % width + dx, 0, width - 1);
          const int y = std::clamp(i / 2 / width + dy, 0, height - 1);
          return old[2 * (y * width + x) + chemical];
        };
        double laplacian = 0;
        for (int dy = -1; dy <= 1; ++dy) {
          for (int dx = -1; dx <= 1; ++dx)
            laplacian += std::array{-1.0, 0.2, 0.05}.at(dx * dx + dy * dy) * at(dx, dy, i % 2);
        }
        const double eaten = at(0, 0, 0) * at(0, 0, 1) * at(0, 0, 1);
        cells[i] += i % 2 == 0 ? laplacian - eaten + 0.04 * (1 - old[i])
                               : laplacian / 2 + eaten - (0.04 + 0.0605) * old[i];
      }
    }
    EXPECT_LT(relative_l2(to_doubles(simulation.read("cells")), cells), 1e-5) << repeats;
  }
}

TEST_P(OwnScene, ANativePairSumsItsSeries) {
  const Scene scene = open(TANDEM_SOURCE "/tests/scenes/native");
  Simulation simulation = start(scene, {{"side", 21}, {"gain", 0.5}});
  for (int step = 0; step < 3; ++step) simulation.step();
  const Array level = simulation.read("level");
  for (int y = 0; y < 21; ++y) {
    for (int x = 0; x < 21; ++x) ASSERT_EQ(level.at(21 * y + x), 1.75 * (x + 2 * y));
  }
}

constexpr const char* counting_scene = R"(format = 1
time_step = 0.5
parameters.count = { type = "int", default = 1000, min = 1, max = 5000 }
buffers.total = { type = "uint", size = 1 }
buffers.turned = { type = "float", size = 128 }
images.block = { type = "rg32f", size = [5, 4, 3] }
images.picture = { type = "r32f", size = [2, 2] }
draw.image = "picture"
[[passes]]
name = "number"
when = "start"
kernel = "number.kernel"
threads = "block"
write = "block"
[[passes]]
name = "rotate"
kernel = "rotate.kernel"
threads = "block"
swap = "block"
repeat = 3
arguments = ["block_depth", "iteration", "time"]
[[passes]]
name = "sum"
kernel = "sum.kernel"
threads = "count"
block = 128
write = "turned"
update = "total"
arguments = "count"
)";

TEST_P(OwnScene, VolumesAtomicsAndShufflesWorkAndSurviveAnEdit) {
  const std::string voxel =
      "KERNEL { ivec3 p = ivec3(global_index());"
      "if (p.x >= 5 || p.y >= 4 || p.z >= 3) return;";
  folder.write("scene.toml", counting_scene);
  folder.write("number.kernel", voxel + R"(
    store_voxel(block, p.x, p.y, p.z, vec4(float(p.x + 5 * p.y + 20 * p.z), 0.0f, 0.0f, 0.0f)); })");
  folder.write("rotate.kernel", voxel + R"(
    vec4 above = load_voxel(block, p.x, p.y, (p.z + iteration / 2) % block_depth);
    above.y += time + float(iteration);
    store_voxel(next_block, p.x, p.y, p.z, above); })");
  folder.write("sum.kernel", R"(SHARED(uint, part, 1);
    KERNEL {
      if (local_index() == 0u) part[0] = 0u;
      sync_block();
      if (global_index().x < uint(count)) atomic_add(part[0], global_index().x);
      sync_block();
      if (local_index() == 0u) atomic_add(total[0], part[0]);
      float other = shuffle(float(lane_index()), lane_index() ^ 1u);
      if (block_index().x == 0u) turned[local_index()] = abs(other - float(lane_index()));
    })");
  const Scene scene = open(folder.path());
  Simulation simulation = start(scene);
  simulation.step();
  simulation.redraw();
  simulation.step();
  const Array block = simulation.read("block");
  ASSERT_EQ(block.shape, (ArrayShape{3, 4, 5, 2}));
  for (std::size_t i = 0; i < 60; ++i) {
    ASSERT_EQ(block.at(2 * i), (i + 40) % 60);
    ASSERT_EQ(block.at(2 * i + 1), 2 * (0 + 1 + 2) + 3 * 0.5);
  }
  EXPECT_EQ(simulation.read("total").at(0), 999 * 1000);
  EXPECT_THAT(to_doubles(simulation.read("turned")), testing::Each(1));

  // A resized resource makes the start pass run again, which must leave the others alone.
  std::string text = counting_scene;
  folder.write("scene.toml", text.replace(text.find("size = 128"), 10, "size = 256"));
  const Scene edited = open(folder.path());
  simulation.reconfigure(with_version(simulation.configuration(), edited));
  EXPECT_EQ(simulation.read("block"), block);
  EXPECT_EQ(simulation.read("turned"), Array(Scalar::f32, {256}));
  simulation.step();
  EXPECT_EQ(simulation.steps(), 3);
  EXPECT_EQ(simulation.read("total").at(0), 999 * 1500);
}

INSTANTIATE_TEST_SUITE_P(On, OwnScene, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app
