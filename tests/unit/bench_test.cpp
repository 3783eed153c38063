#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <array>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"
#include "tools/bench/results.hpp"

namespace app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

SceneResult result(const std::string& scene, const std::string& backend, double frame_us,
                   double noise = 0) {
  return {.scene = scene,
          .backend = backend,
          .settings = "size=1",
          .pace = {.frame_us = frame_us, .noise = noise},
          .kernel_us = 10};
}

BenchResults one(double frame_us, double noise = 0) {
  return {.scenes = {result("waves", "gl-glsl", frame_us, noise)}};
}

TEST(Baseline, OnlyAGrowthBeyondTheNoiseIsASlowdown) {
  EXPECT_TRUE(compare_with_baseline(one(50), one(100)).passes());
  EXPECT_TRUE(compare_with_baseline(one(104), one(100)).passes());
  EXPECT_TRUE(compare_with_baseline(one(112, 0.04), one(100, 0.04)).passes());
  EXPECT_THAT(compare_with_baseline(one(120, 0.01), one(100, 0.01)).slower,
              ElementsAre("waves on gl-glsl, frame: 120.0 us, was 100.0 us (+20%)"));
}

TEST(Baseline, NoiseThatCouldHideASlowdownDoesNotPass) {
  for (const auto& [now, before] : {std::pair{one(100), one(100, 0.9)},
                                    {one(200), one(100, 0.9)},
                                    {one(100, 0.9), one(100)},
                                    {one(120, 0.04), one(100, 0.04)}}) {
    const BaselineFindings findings = compare_with_baseline(now, before);
    EXPECT_THAT(findings.too_noisy, ElementsAre(HasSubstr("waves on gl-glsl, frame")));
    EXPECT_THAT(findings.slower, IsEmpty());
    EXPECT_FALSE(findings.passes());
  }
  EXPECT_TRUE(compare_with_baseline(one(10, 0.3), one(100, 0.3)).passes());
  EXPECT_EQ(compare_with_baseline(one(1000, 0.3), one(100, 0.3)).slower.size(), 1);
}

TEST(Baseline, EachResultWithoutACounterpartIsNamed) {
  BenchResults now = one(100);
  BenchResults before = now;
  now.scenes.push_back(result("waves", "vk-glsl", 100));
  before.scenes.push_back(now.scenes.back());
  before.scenes.back().settings = "size=2";
  now.scenes.push_back(result("lens", "gl-glsl", 100));
  now.skipped = {"gl-cuda: no driver"};
  before.scenes.push_back(result("waves", "gl-cuda", 100));
  const BaselineFindings findings = compare_with_baseline(now, before);
  EXPECT_THAT(findings.not_compared,
              ElementsAre("waves on vk-glsl: the settings are 'size=1', but were 'size=2'",
                          "lens on gl-glsl: the baseline has no such result",
                          "waves on gl-cuda: the backend was skipped: no driver"));
  EXPECT_FALSE(findings.passes());
  EXPECT_EQ(compare_with_baseline(one(100), one(0)).not_compared.size(), 1);
}

TEST(Baseline, OtherSettingsDoNotCompare) {
  BenchResults other = one(100);
  other.scenes.front().settings = "size=2";
  EXPECT_THAT([&] { compare_with_baseline(one(100), other); },
              ThrowsMessage<InputError>(HasSubstr("were 'size=2'")));
}

/// Compute, hand-over, drawing, other and overlap.
std::array<double, 5> parts(double frame, double compute, double drawing, bool hands_over) {
  SceneResult row{.pace = {.frame_us = frame}};
  row.divide_frame(compute, drawing, hands_over);
  return {row.compute_us, row.hand_over_us, row.drawing_us, row.other_us, row.overlap_us};
}

TEST(FrameParts, AddUpToTheFrame) {
  EXPECT_THAT(parts(1606, 4, 1279, true), ElementsAre(4, 323, 1279, 0, 0));
  EXPECT_THAT(parts(100, 10, 20, false), ElementsAre(10, 0, 20, 70, 0));
  EXPECT_THAT(parts(100, 50, 150, true), ElementsAre(25, 0, 75, 0, 100));
  EXPECT_THAT(parts(100, 0, 0, true), ElementsAre(0, 100, 0, 0, 0));
}

TEST(BenchJson, AFileFromTheFirstReleaseOpensWhole) {
  const std::filesystem::path path = TANDEM_SOURCE "/tests/baselines/format-1.json";
  const BenchResults results = read_results(path);
  const auto stored = nlohmann::json::parse(read_file(path)).flatten();
  const auto written = nlohmann::json::parse(to_json(results)).flatten();
  ASSERT_EQ(results.scenes.size(), 1);
  for (const auto& [key, value] : stored.items()) {
    if (key == "/tandem_version") continue;
    EXPECT_EQ(written.at(key), value) << key;
  }
  EXPECT_THAT(compare_with_baseline(results, results).not_compared, IsEmpty());
}

TEST(BenchJson, AParameterThatABaselineLacksCountsAsItsDefault) {
  const auto with = [](const std::string& parameters) {
    BenchResults results = one(100);
    results.scenes[0].settings = "64x64, 2 in flight, fast math, " + parameters;
    return results;
  };
  EXPECT_THAT(compare_with_baseline(with("size=16, dt=0.01"), with("size=16")).not_compared,
              IsEmpty());
  EXPECT_THROW(compare_with_baseline(with("size=16, dt=0.015"), with("size=16")), InputError);
}

TEST(Recommendation, PrefersNothingWithinTheNoise) {
  const auto advice = [](double noise) {
    return recommend({result("a", "gl-glsl", 100, noise), result("a", "vk-glsl", 130, noise)});
  };
  EXPECT_THAT(advice(0.01), HasSubstr("use gl-glsl: it is the fastest here"));
  EXPECT_EQ(advice(0.2),
            "If your kernels can be GLSL, there is no recommendation: the difference between "
            "gl-glsl and vk-glsl is within the noise.");
  EXPECT_THAT(recommend({result("a", "gl-glsl", 100), result("a", "vk-cuda", 102)}),
              testing::Not(testing::ContainsRegex("fastest|times as long")));
}

TEST(BenchJson, SurvivesARoundTrip) {
  const ScratchFolder folder;
  BenchResults results = one(12.5, 0.25);
  results.gpu = "a \"quoted\" GPU";
  results.hand_over.push_back({"route", true, 4, 4096, 3, {1, 2, 3, 0.5}});
  results.pictures.push_back({"route", false, 1920, 1080, {4, 5, 6, 0.5}});
  EXPECT_EQ(read_results(folder.write("a.json", to_json(results))), results);
  EXPECT_EQ(read_results(folder.write("a.json", "\xEF\xBB\xBF" + to_json(results))), results);
}

TEST(BenchJson, AFileFromBeforeThePictureSweepOpens) {
  const ScratchFolder folder;
  const auto path = folder.write("old.json", R"({"format_version": 1, "gpu": "G", "driver": "",
      "copy_bytes_per_second": 0, "scenes": [], "hand_over": [], "experiments": [], "skipped": [],
      "recommendation": ""})");
  EXPECT_EQ(read_results(path), BenchResults{.gpu = "G"});
}

TEST(BenchTables, PicturesAreComparedWithTheNaiveCopyOfTheirSize) {
  const std::string tables = to_tables({.pictures = {{"plain", true, 2, 1, {900}},
                                                     {"ours", false, 2, 1, {300}},
                                                     {"plain", true, 4, 2, {4000}},
                                                     {"ours", false, 4, 2, {800}}}});
  EXPECT_THAT(tables, testing::ContainsRegex("ours +300 / 3.0x +800 / 5.0x"));
}

TEST(Recommendation, OffersCopyingOnlyWhereSharingFails) {
  EXPECT_THAT(recommend({result("a", "gl-cuda", 400), result("a", "gl-cuda-copy", 300)}),
              testing::AllOf(HasSubstr("For CUDA with OpenGL, use gl-cuda: "),
                             HasSubstr("cannot share memory with graphics, use gl-cuda-copy: ")));
}

TEST(BenchJson, OtherFilesAreRefusedByNameAndCause) {
  const ScratchFolder folder;
  const std::map<std::string, std::string> files{{"parse error", "{\"format_version\": 1,"},
                                                 {"'format_version' not found", "{}"},
                                                 {"format version 7", "{\"format_version\": 7}"},
                                                 {"'gpu' not found", "{\"format_version\": 1}"}};
  for (const auto& [cause, text] : files) {
    const auto path = folder.write("bad.json", text);
    EXPECT_THAT([&] { read_results(path); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr("bad.json"), HasSubstr(cause))));
  }
}

TEST(Recommendation, WeighsScenesEquallyAndFlagsTheExperiment) {
  const std::string advice =
      recommend({result("a", "gl-cuda", 400), result("b", "gl-cuda", 9000),
                 result("a", "gl-cuda-ext", 100), result("b", "gl-cuda-ext", 10000),
                 result("a", "vk-cuda-inline", 25), result("b", "vk-cuda-inline", 10000)});
  EXPECT_THAT(advice,
              HasSubstr("For CUDA with OpenGL, use gl-cuda-ext: its frames take 2.00 times"));
  EXPECT_THAT(advice, HasSubstr("unspecified extension is acceptable, use vk-cuda-inline"));
}

}  // namespace
}  // namespace app
