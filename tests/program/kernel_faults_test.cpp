// No test here makes the GPU itself fault, since that can stall it for other programs.

#include <gmock/gmock.h>

#include "data/npy.hpp"
#include "program/window.hpp"

namespace app {
namespace {

using testing::HasSubstr;

constexpr const char* harmless = "KERNEL { hits[0] = 1u; }";

/// Three passes, of which the middle one has the given body.
void write_scene(const ScratchFolder& folder, const std::string& middle) {
  folder.write("scene.toml", R"(format = 1
buffers.level = { type = "float", size = [64] }
buffers.table = { type = "vec4", size = [3, 5] }
buffers.hits = { type = "uint", size = [1] }
images.picture = { type = "rgba8", size = [64, 64] }
draw.image = "picture"
passes = [
  { name = "rise", kernel = "rise.kernel", threads = "level", block = [64], update = ["level"] },
  { name = "stray", kernel = "stray.kernel", threads = "level", block = [64], read = ["table"], update = ["level", "hits"], arguments = ["frame"] },
  { name = "paint", kernel = "paint.kernel", threads = "picture", write = ["picture"] }])");
  folder.write("rise.kernel", "KERNEL { level[global_index().x] += 1.0f; }");
  folder.write("stray.kernel", middle);
  folder.write("paint.kernel", "KERNEL { store_pixel(picture, 0, 0, vec4(1.0f)); }");
}

Finished render(const char* program, const ScratchFolder& folder, const std::string& backend) {
  return Process({program, "render", "--scene", "./", "--backend", backend, "--steps", "20",
                  "--dump", "level=level.npy"},
                 folder.path())
      .wait();
}

struct OnBackend : testing::TestWithParam<const char*> {
  ScratchFolder folder;
};

using BadIndex = OnBackend;
using CudaFault = OnBackend;

TEST_P(BadIndex, IsNamedAndNothingIsWritten) {
  // The near misses come first: if the checks were broken, those would harm nothing.
  const std::vector<std::pair<std::string, std::string>> cases{
      {"KERNEL { level[frame < 5 ? 0 : 64] = 1.0f; }", "index 64 of 'level', which ends at 63"},
      {"KERNEL { level[global_index().x] = table[frame < 19 ? 14u : 15u].x; }",
       "index 15 of 'table', which ends at 14"},
      {"SHARED(float, near, 64); SHARED(float, tile, 8);\n"
       "KERNEL { near[local_index()] = 0.0f; tile[min(frame, 8)] = 1.0f; sync_block();\n"
       "level[local_index()] = tile[0] + near[frame]; }",
       "index 8 of a shared array, which ends at 7"},
      {"KERNEL { atomic_add(hits[frame < 5 ? 0 : -1], 1u); }", "index -1 of 'hits'"},
      {"KERNEL { level[frame < 5 ? 0 : 2000000000] = 1.0f; }", "index 2000000000 of 'level'"}};
  for (const auto& [body, message] : cases) {
    write_scene(folder, body);
    const Finished result = render(TANDEM_PROGRAM, folder, GetParam());
    if (result.code == 3) GTEST_SKIP() << result.err;
    ASSERT_THAT(result.err, HasSubstr("in pass 'stray': " + message));
    EXPECT_EQ(result.code, 1);
    EXPECT_FALSE(exists(folder / "level.npy"));
  }
}

INSTANTIATE_TEST_SUITE_P(KernelFaults, BadIndex,
                         testing::Values("gl-cuda", "vk-cuda", "gl-cuda-ext", "gl-cuda-copy",
                                         "vk-cuda-inline", "gl-glsl", "vk-glsl"));

/// An illegal address, in the fourth step's second pass.
constexpr const char* fault_in_stray = "700 10";

TEST_P(CudaFault, ThePassIsNamedAndNothingIsWritten) {
  write_scene(folder, harmless);
  folder.write("cuda-fault", fault_in_stray);
  const Finished result = render(FAILING_CUDA, folder, GetParam());
  if (result.code == 3) GTEST_SKIP() << result.err;
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("CUDA failed in pass 'stray'"));
  EXPECT_FALSE(exists(folder / "level.npy"));
}

INSTANTIATE_TEST_SUITE_P(KernelFaults, CudaFault,
                         testing::Values("gl-cuda", "vk-cuda", "gl-cuda-ext", "gl-cuda-copy"));

TEST(KernelFaults, AutoStartsOverOnGlsl) {
  const ScratchFolder folder;
  write_scene(folder, harmless);
  folder.write("cuda-fault", fault_in_stray);
  const Finished result = render(FAILING_CUDA, folder, "auto");
  ASSERT_EQ(result.code, 0) << result.err;
  if (result.err.find("not gl-cuda:") != std::string::npos) GTEST_SKIP() << result.err;
  EXPECT_THAT(result.err, testing::ContainsRegex("in pass 'stray'.*using gl-glsl"));
  EXPECT_EQ(read_npy(folder / "level.npy", Scalar::f32).at(63), 20);
}

class CudaWindow : public Window {
 protected:
  void SetUp() override {
    ASSERT_NO_FATAL_FAILURE(start_display());
    if (!IsSkipped() && !keys.contains("gl-cuda")) GTEST_SKIP() << "gl-cuda cannot run here";
  }
};

TEST_F(CudaWindow, RunsOnAfterABadIndexAndTakesTheFixedKernel) {
  write_scene(folder, "KERNEL { level[64] = 1.0f; }");
  ASSERT_NO_FATAL_FAILURE(open({"--scene", "./", "--backend", "gl-cuda"}, ".* on gl-cuda"));
  expect_message("index 64 of 'level'");
  folder.write("stray.kernel", harmless);
  expect_message("tandem: updated");
  press(keys.at("vk-cuda"));
  wait_for_title(".* on vk-cuda");
}

TEST_F(CudaWindow, CarriesOnWithGlslWhenTheContextIsLost) {
  executable = FAILING_CUDA;
  for (const std::string backend : {"gl-cuda", "vk-cuda"}) {
    if (program) quit();
    ASSERT_NO_FATAL_FAILURE(
        open({"--backend", backend, "--scene", "galaxy"}, "galaxy on " + backend));
    const auto fault = folder.write("cuda-fault", "709 0");
    expect_message("cudaErrorContextIsDestroyed");
    ASSERT_NO_FATAL_FAILURE(wait_for_title("galaxy on gl-glsl"));
    const Array first = screenshot();
    press("space");
    EXPECT_TRUE(eventually([&] { return screenshot() != first; }));
    remove(fault);
    switch_to(backend);
  }
}

}  // namespace
}  // namespace app
