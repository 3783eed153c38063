#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "scenes/builtin/scenes.hpp"
#include "support/require_cuda.hpp"
#include "support/text.hpp"
#include "tools/bench/experiments.hpp"
#include "tools/inspect/comparison_run.hpp"
#include "tools/inspect/overlay.hpp"
#include "tools/inspect/passes.hpp"
#include "tools/verify/threads.hpp"

namespace app {
namespace {

class Inspect : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(devices.log().count(), 0); }

  Configuration small(std::string_view name, const BackendInfo* backend_info) {
    const std::map<std::string_view, std::vector<Setting>> settings{{"galaxy", {{"bodies", 300}}},
                                                                    {"fluid", {{"size", 64}}}};
    Request request{.scene = &find_named(built_in_scenes(), name, "scene"), .viewport = {101, 67}};
    if (settings.contains(name)) request.settings = settings.at(name);
    return configure(request, *backend_info, devices);
  }

  Devices devices{{.validate = true}};
  BackendPair pair = default_pair(
      [this](const BackendInfo& backend_info) { return runs_here(backend_info, devices); });
};

TEST_F(Inspect, JudgeNoticesARepeatedThread) {
  Launch launch = record_launch(*pair[1], devices, {{2, 2}, {5, 3}});
  EXPECT_TRUE(std::ranges::all_of(judge_launch(launch), &Measure::passes));
  launch.threads[7] = launch.threads[6];
  EXPECT_TRUE(std::ranges::none_of(judge_launch(launch), &Measure::passes));
}

TEST_F(Inspect, InstrumentsChangeNoResult) {
  for (const char* scene : {"galaxy", "waves", "lens", "fluid", "fractal"}) {
    Configuration configuration = small(scene, pair[1]);
    Simulation plain(devices, configuration);
    const Plan& plan = plain.plan();
    configuration.instruments.traced_image = plan.resources[plan.display].name;
    for (const Kernel& kernel : plan.kernels)
      configuration.instruments.blocks[kernel.pass.label] =
          kernel.free_axes == 1 ? Size3{16} : Size3{4, 4};
    Simulation changed(devices, configuration);
    plain.step();
    changed.step();
    for (const std::string& name : plain.dumpable())
      EXPECT_EQ(changed.read(name), plain.read(name)) << scene << ' ' << name;
  }
}

TEST_F(Inspect, PixelsRecordTheirBlockAndRounds) {
  for (const BackendInfo* backend_info : pair) {
    Configuration configuration = small("fractal", backend_info);
    configuration.instruments = {{{"escape_plain", {16, 8}}}, "result"};
    Simulation simulation(devices, configuration);
    simulation.step();
    const Array trace = read_trace(simulation).value_or(Array{});
    ASSERT_EQ(trace.shape, (ArrayShape{67, 101, 4}));
    const Array escape = simulation.read("escape");
    for (std::size_t i = 0; const PixelTrace& pixel : trace.as<PixelTrace>()) {
      ASSERT_EQ(pixel.block, 1 + i % 101 / 16 + 7 * (i / 101 / 8)) << i;
      ASSERT_EQ(pixel.warp == unknown_id, !simulation.device().subgroups);
      if (const double count = escape.at(i++); count != 0) {
        ASSERT_NEAR(pixel.rounds, count, 1.1);
      }
    }
  }
}

TEST(Overlay, WasteIsMeasuredAgainstEachWarpsSlowestLane) {
  Array trace(Scalar::u32, {1, 4, 4});
  std::ranges::copy(
      std::array<PixelTrace, 4>{{{1, 0, 0, 10}, {1, 0, 0, 2}, {1, 1, 0, 6}, {2, 0, 0, 6}}},
      trace.as<PixelTrace>().begin());
  EXPECT_DOUBLE_EQ(paint_overlay(trace, Layer::wasted_lanes).wasted, 8.0 / 32);
}

TEST_F(Inspect, ProfileAndSweepLeaveTheLiveStateAlone) {
  Simulation live(devices, small("galaxy", pair[0]));
  const Array before = live.read("position");
  PassProfile profile(live, pair);
  while (!profile.done()) profile.advance();
  ASSERT_EQ(profile.rows().size(), live.plan().kernels.size());
  for (const auto& measured : profile.rows().back().figures) {
    const PassFigures figures = measured.value_or(PassFigures{});
    EXPECT_EQ(figures.grid, Size3{5});
    EXPECT_EQ(figures.footprint.shared_bytes, 0);
    EXPECT_GT(figures.milliseconds, 0);
  }
  BlockSweep sweep(live, pair, live.plan().kernels.back());
  while (!sweep.done()) sweep.advance();
  EXPECT_THAT(sweep.microseconds(), testing::Each(testing::SizeIs(7)));
  EXPECT_EQ(live.read("position"), before);
}

TEST_F(Inspect, TwinStartsFromTheLeadersStateAndNoticesARestart) {
  Simulation leader(devices, small("fluid", pair[0]));
  leader.step();
  ComparisonRun comparison(leader, *pair[1]);
  EXPECT_EQ(comparison.simulation().read("velocity"), leader.read("velocity"));
  const Pointer stir{.drag = {0.1F, 0}, .down = true};
  leader.step(stir);
  EXPECT_FALSE(comparison.in_step());
  comparison.follow(true, stir);
  EXPECT_TRUE(comparison.in_step());
  const ResourceError velocity = comparison.errors().at(0);
  EXPECT_LT(velocity.error, 1e-3 * velocity.scale);
  leader.restart();
  EXPECT_FALSE(comparison.in_step());
}

TEST_F(Inspect, TwinNoticesARestartThatLeavesTheStepAsItWas) {
  Simulation leader(devices, small("fluid", pair[0]));
  const ComparisonRun comparison(leader, *pair[1]);
  leader.restart();
  EXPECT_FALSE(comparison.in_step());
}

TEST(LargestError, FindsTheWorstElementAndAnyLoneNan) {
  Array first(Scalar::f32, {3});
  Array second = first;
  first.set(0, -4);
  second.set(0, -3.5);
  second.set(1, 2);
  EXPECT_EQ(largest_error("", first, second).error, 2);
  EXPECT_EQ(largest_error("", first, second).scale, 4);
  second.set(2, NAN);
  EXPECT_EQ(largest_error("", first, second).error, INFINITY);
}

TEST_F(Inspect, DivergenceTakesAsManyPathsAsAsked) {
  for (const double within_warps : {0, 1}) {
    const Request request{.scene = experiments().front().probe,
                          .settings = {{"paths", 4}, {"within_warps", within_warps}}};
    Simulation simulation(devices, configure(request, *pair[1], devices));
    simulation.step();
    // Each path settles on a value of its own.
    std::set<long> ends;
    for (const double end : to_doubles(simulation.read("results")))
      ends.insert(std::lround(1000 * end));
    EXPECT_EQ(ends.size(), 4);
  }
}

}  // namespace
}  // namespace app
