#include <gmock/gmock.h>

#include "bench/results.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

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
  EXPECT_THAT(slowdowns(one(50), one(100)), IsEmpty());
  EXPECT_THAT(slowdowns(one(104), one(100)), IsEmpty());
  EXPECT_THAT(slowdowns(one(120, 0.04), one(100, 0.04)), IsEmpty());
  EXPECT_THAT(slowdowns(one(120, 0.01), one(100, 0.01)),
              testing::ElementsAre("waves on gl-glsl, frame: 120.0 us, was 100.0 us (+20%)"));
}

TEST(Baseline, OtherSettingsDoNotCompare) {
  BenchResults other = one(100);
  other.scenes.front().settings = "size=2";
  EXPECT_THROW(slowdowns(one(100), other), InputError);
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
