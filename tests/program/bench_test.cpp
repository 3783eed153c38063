#include <gmock/gmock.h>

#include "program/process.hpp"
#include "tools/bench/results.hpp"

namespace app {
namespace {

using testing::HasSubstr;

// The baselines differ from any real run a thousandfold, so nothing here depends on speed.
TEST(Bench, ItsJsonServesAsABaseline) {
  const ScratchFolder folder;
  const auto bench = [&](const Words& more) {
    Words words{"bench", "--scene", "waves",  "--backend", "vk-glsl",
                "--set", "size=16", "--size", "64x64"};
    words.insert(words.end(), more.begin(), more.end());
    return Process(tandem_command(words), folder.path()).wait();
  };
  const BenchResults measured = read_results(folder.write("run.json", bench({"--json"}).out));
  ASSERT_EQ(measured.scenes.size(), 1);
  EXPECT_GT(measured.scenes[0].pace.frame_us, 0);
  EXPECT_EQ(measured.scenes[0].device_bytes, 16 * 16 * 16 + 64 * 64 * (4 + 4));
  EXPECT_LT(measured.scenes[0].error, 1e-5);

  const SceneResult& row = measured.scenes[0];
  EXPECT_NEAR(row.compute_us + row.hand_over_us + row.drawing_us + row.other_us, row.pace.frame_us,
              1e-6);

  const auto against = [&](double factor, const std::string& gpu, double noise = 0) {
    BenchResults baseline = measured;
    baseline.scenes.push_back({.scene = "waves", .backend = "gl-glsl"});  // --backend leaves it out
    baseline.gpu = gpu;
    if (gpu != measured.gpu) baseline.uuid = "another";
    baseline.scenes[0].pace = {.frame_us = factor * row.pace.frame_us, .noise = noise};
    baseline.scenes[0].kernel_noise = noise;
    baseline.scenes[0].kernel_us *= factor;
    return bench({"--baseline", folder.write("baseline.json", to_json(baseline))});
  };
  EXPECT_EQ(against(1e3, measured.gpu).code, 0);
  const Finished slower = against(1e-3, measured.gpu);
  EXPECT_EQ(slower.code, 1);
  EXPECT_THAT(slower.err, HasSubstr("slower than the baseline: waves on vk-glsl"));
  const Finished noisy = against(1e3, measured.gpu, 1);
  EXPECT_EQ(noisy.code, 1);
  EXPECT_THAT(noisy.err, HasSubstr("too noisy to tell: waves on vk-glsl"));
  const Finished elsewhere = against(1, "Another GPU");
  EXPECT_EQ(elsewhere.code, 2);
  EXPECT_THAT(elsewhere.err, HasSubstr("measured on Another GPU"));
}

}  // namespace
}  // namespace app
