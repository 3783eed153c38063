// verify is only worth its passes if it can fail.

#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "scenes/builtin/scenes.hpp"
#include "support/scratch_folder.hpp"
#include "tools/verify/scenes.hpp"

namespace app {
namespace {

using testing::HasSubstr;

class Verify : public testing::Test {
 protected:
  ~Verify() override {
    std::error_code ignored;
    current_path(previous, ignored);
  }

  ScratchFolder folder;
  std::filesystem::path previous = std::filesystem::current_path();
  std::ostringstream table;
  Report report{table};
  Devices devices{{.validate = true}};
  Verifier verifier{devices, report};
};

TEST_F(Verify, CatchesABackendThatComputesAndDrawsWrongly) {
  current_path(folder.path());
  Scene scene = built_in_scenes().front();
  scene.plan = [calls = 0, honest = scene.plan](const app::Setup& setup) mutable {
    Plan plan = honest(setup);
    if (calls++ != 1) return plan;
    plan.record = [record = plan.record](const FrameInput& input, Frame& frame) {
      Parameters wrong = input.parameters;
      wrong.set("softening", 1.01 * wrong["softening"]);
      wrong.set("exposure", 1.5);
      record({wrong, input.camera, input.pointer, input.step, input.advance}, frame);
    };
    return plan;
  };
  verifier.backends = {&choose_backend("gl-glsl", devices), &choose_backend("vk-glsl", devices)};
  SceneSuite(verifier, scene, {cases_of(scene).front()}).run();
  report.wait();
  EXPECT_EQ(report.count(Outcome::passed), 4);  // with the depths and the switches
  EXPECT_EQ(report.count(Outcome::failed), 1);
  EXPECT_THAT(table.str(), testing::ContainsRegex(
                               "vk-glsl +FAIL +velocity [^,]* EXCEEDS.*picture [^,]* EXCEEDS"));
  EXPECT_TRUE(
      exists(folder / "verify-failures/galaxy-collision-vk-glsl-against-gl-glsl-image.png"));
}

TEST_F(Verify, FailsOnNanAndOnExceptions) {
  verifier.check("suite", "nan", "any", [] { return std::vector<Measure>{{"error", NAN, 1}}; });
  verifier.check("suite", "throws", "any",
                 []() -> std::vector<Measure> { throw std::runtime_error("lost"); });
  report.wait();
  EXPECT_THAT(report.summary(), testing::ContainsRegex("nan +any +FAIL.*throws +any +FAIL +lost"));
  EXPECT_THAT(report.summary(), testing::EndsWith("0 passed, 2 failed, 0 skipped"));
}

TEST_F(Verify, RowsKeepTheirOrderWhenAnEarlierOneFinishesLast) {
  std::promise<void> second_done;
  report.add_later([&] {
    second_done.get_future().wait_for(std::chrono::seconds(1));
    return Result{"suite", "slow"};
  });
  report.add_later([&] {
    second_done.set_value();
    return Result{"suite", "quick"};
  });
  report.add({"suite", "at once"});
  report.wait();
  EXPECT_THAT(table.str(), testing::ContainsRegex("slow.*quick.*at once"));
}

TEST_F(Verify, AnInterruptionFailsTheRunningCheckAndKeepsEarlierOnes) {
  verifier.check("suite", "earlier", "any", [] { return std::vector<Measure>{{"error"}}; });
  report.begin({"suite", "running", "vk-cuda"});
  report.interrupt("the device was lost");
  EXPECT_THAT(report.summary(), testing::ContainsRegex("running +vk-cuda +FAIL +the device was"));
  EXPECT_THAT(report.summary(), testing::EndsWith("1 passed, 1 failed, 0 skipped"));
}

TEST_F(Verify, JunitKeepsTextAsText) {
  report.add({"suite", "a<b", "any", Outcome::skipped, "\"x\" & \x01"});
  std::ostringstream xml;
  report.write_junit(xml);
  EXPECT_THAT(xml.str(), HasSubstr(R"(name="a&#60;b")"));
  EXPECT_THAT(xml.str(), HasSubstr(R"(<skipped message="&#34;x&#34; &#38; ?"/>)"));
  EXPECT_THAT(xml.str(), HasSubstr(R"(tests="1" failures="0" errors="0" skipped="1")"));
}

}  // namespace
}  // namespace app
