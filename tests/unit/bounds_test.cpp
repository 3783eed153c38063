// Users' indices are checked on every backend, with the same report.

#include <gmock/gmock.h>

#include "scenes/builtin/reference.hpp"
#include "support/on_backend.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

class Bounds : public OnEachBackend {
 protected:
  Scene scene_with(const std::string& kernel) {
    folder.write("scene.toml", R"(format = 1
buffers.level = { type = "float", size = 64 }
buffers.table = { type = "vec4", size = [3, 5] }
buffers.grid_x = { type = "uint", size = 1 }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "free", kernel = "k.kernel", threads = "level", block = 64, read = "table", update = ["level", "grid_x"], arguments = "frame" }]
)");
    folder.write("k.kernel", kernel);
    return open(folder.path());
  }
};

TEST_P(Bounds, ABadIndexIsReportedAndChangesNothing) {
  // The near misses come first: if the checks were broken, those would harm nothing.
  const std::vector<std::pair<std::string, std::string>> cases{
      {"KERNEL { level[64 * frame] = float(frame); }", "64 of 'level', which ends at 63"},
      {"KERNEL { level[local_index()] = table[14 + frame].x; }", "15 of 'table', which ends at 14"},
      {"KERNEL { if (frame > 0 && atomic_add(grid_x[-frame], 1u) >= 0u) return; }",
       "-1 of 'grid_x', which ends at 0"},
      {"SHARED(float, near, 64); SHARED(float, tile, 8);\n"
       "KERNEL { near[local_index()] = 0.0f; tile[7 + frame] = 0.0f; sync_block();\n"
       "level[local_index()] = tile[7] + near[frame]; }",
       "8 of a shared array, which ends at 7"},
      {"KERNEL { float own[3] = {0.0f, 0.0f, 0.0f}; own[2 + frame] = 0.0f; level[0] = own[frame]; "
       "}",
       "3 of a local array, which ends at 2"},
      {"FUNCTION float last(float rows[2][5], int at) { return rows[1][at]; }\n"
       "KERNEL { float x, rows[2][5]; rows[1][4] = 0.0f; level[0] = last(rows, 4 + frame); }",
       "5 of a local array, which ends at 4"},
      {"KERNEL { vec3 v = vec3(table[0]); level[0] = (v + v)[2 + frame]; }",
       "3 of a vector, which ends at 2"},
      {"KERNEL { level[frame << 30] = float(frame); }", "1073741824 of 'level', which ends at 63"},
      {"KERNEL { float own[3]; own[frame * 2000000000] = 0.0f; level[0] = own[frame * 2]; }",
       "2000000000 of a local array, which ends at 2"}};
  for (const auto& [kernel, message] : cases) {
    const Scene scene = scene_with(kernel);
    Simulation simulation = start(scene, {}, {}, {.continue_on_bounds_error = true});
    simulation.step();
    simulation.backend().finish();
    ASSERT_EQ(simulation.backend().take_bounds_violation(), std::nullopt) << kernel;
    simulation.step();
    simulation.backend().finish();
    ASSERT_THAT(simulation.backend().take_bounds_violation(),
                Optional("out of bounds in pass 'free': index " + message));
    ASSERT_THAT(to_doubles(simulation.read("level")), Each(0)) << kernel;
    ASSERT_THAT(to_doubles(simulation.read("grid_x")), Each(0)) << kernel;
  }
}

TEST_P(Bounds, AGuardedIndexIsNotReported) {
  const Scene scene = scene_with(R"(KERNEL {
    int i = int(local_index()) - 8;
    float own[2] = {1.0f, 2.0f};
    bool first = i >= 0 && i < 15 && table[i].x == 0.0f && atomic_add(grid_x[0], 1u) < 15u;
    level[i + 8] = first ? own[i % 2] : i < 0 ? 0.0f : float(i > 99 ? own[i] : 3.0f);
  })");
  Simulation simulation = start(scene);
  simulation.step();
  const Array level = simulation.read("level");
  for (int n = 0; n < 64; ++n) ASSERT_EQ(level.at(n), n < 8 ? 0 : n < 23 ? 1 + n % 2 : 3);
}

using ShaderBounds = OnEachBackend;

TEST_P(ShaderBounds, ANativeShaderIsCheckedToo) {
  folder.write("scene.toml", R"(format = 1
buffers.level = { type = "float", size = 60 }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
passes = [{ name = "fill", glsl = "k.comp", threads = "level", block = 64, write = "level" }]
)");
  folder.write("k.comp", R"(layout(local_size_x = BLOCK_X) in;
layout(std430, binding = 0) buffer Level { float level[]; };
void main() { level[min(gl_GlobalInvocationID.x, 60u)] = 1.0; })");
  const Scene scene = open(folder.path());
  Simulation simulation = start(scene);
  EXPECT_THAT(
      [&] {
        simulation.step();
        simulation.backend().finish();
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("index 60 of 'level', which ends at 59")));
}

TEST_P(Bounds, TooMuchMemoryIsRefusedWithItsLimit) {
  const auto run = [&](const std::string& kernel) {
    const Scene scene = scene_with(kernel);
    if (const MissingLanguage* missing = scene.missing_language(GetParam()->cuda))
      throw std::runtime_error(missing->reason);
    start(scene);
  };
  EXPECT_THAT(
      [&] {
        run("struct Cell { vec4 a; vec4 b; }; SHARED(Cell, cells, 4096);\n"
            "KERNEL { cells[frame].a.x = 1.0f; sync_block(); level[0] = cells[local_index()].b.x; "
            "}");
      },
      ThrowsMessage<std::runtime_error>(testing::ContainsRegex(
          GetParam()->cuda ? "too much shared data" : "131072 bytes of shared memory.*limit")));
  if (GetParam()->cuda) return;
  EXPECT_THAT([&] { run("KERNEL { float own[9000000]; own[frame] = 1.0f; level[0] = own[1]; }"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("of local memory, but the limit")));
}

INSTANTIATE_TEST_SUITE_P(On, Bounds, testing::ValuesIn(all_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(On, ShaderBounds,
                         testing::Values(&find_named(known_backends(), "gl-glsl", "backend"),
                                         &find_named(known_backends(), "vk-glsl", "backend")),
                         backend_name);

}  // namespace
}  // namespace app
