// The division of frames into submissions, against a model of a device with known times.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "engine/pacer.hpp"

namespace app {
namespace {

class Pacing : public testing::Test {
 protected:
  Pacing() {
    for (int i = 0; i < 3; ++i) plan.add(Kernel{.body = "any", .block = {1024}});
    plan.add(Drawing{});
  }

  [[nodiscard]] Frame frame_of(const std::vector<Size3>& grids) const {
    Frame frame(plan, device.max_grid);
    for (std::size_t i = 0; i < grids.size(); ++i) frame.dispatch(i % 3, grids[i]);
    return frame;
  }

  /// The model runs ten blocks at a time. Returns the time of each part.
  std::vector<double> run(Pacer& pacer, const Frame& frame) const {
    std::vector<double> times;
    pacer.run_in_parts(frame, [&](const Frame& part, Pacer::Remaining) {
      double time = 0.3;
      for (const Dispatch& dispatch : part.dispatches) {
        const std::size_t waves = (dispatch.grid.volume() + 9) / 10;
        time += per_wave.at(dispatch.kernel) * static_cast<double>(waves);
      }
      return times.emplace_back(time);
    });
    return times;
  }

  Plan plan;
  DeviceTraits device{.sm_count = 10};
  std::array<double, 3> per_wave{0.001, 0.001, 0.001};
};

TEST_F(Pacing, AShortFrameGoesWholeFromItsSecondRun) {
  Pacer pacer(plan, device);
  const Frame frame = frame_of({{120, 68}, {1}, {500}});
  EXPECT_FALSE(pacer.is_short(frame));
  run(pacer, frame);
  EXPECT_TRUE(pacer.is_short(frame));
  pacer.expect_slowdown(2);
  EXPECT_TRUE(pacer.is_short(frame));
  pacer.expect_slowdown(1000);
  EXPECT_FALSE(pacer.is_short(frame));
}

TEST_F(Pacing, ALongFrameGoesInPartsNearTheBudget) {
  per_wave = {0.002, 5, 0.0001};
  Pacer pacer(plan, device);
  const Frame frame = frame_of({{120, 68}, {1000, 200}, {60000}});
  for (int round = 0; round < 3; ++round) {
    const std::vector<double> times = run(pacer, frame);
    EXPECT_THAT(times, testing::Each(testing::Lt(1.5 * Pacer::budget)));
    EXPECT_LT(times.size(), 1500) << "100 s of work needs about 1,000 parts";
    EXPECT_FALSE(pacer.is_short(frame));
  }
}

TEST_F(Pacing, CheapBlocksDoNotLetTheCostlyOnesAfterThemGoAtOnce) {
  Pacer pacer(plan, device);
  const Frame frame = frame_of({{100, 1000}});
  // The second half of the rows takes 10 s.
  for (const double limit : {700.0, 2.5 * Pacer::budget, 2.5 * Pacer::budget}) {
    pacer.run_in_parts(frame, [&](const Frame& part, Pacer::Remaining) {
      const Dispatch& dispatch = part.dispatches.at(0);
      const double end = dispatch.arguments[1] + dispatch.grid.y;
      const double costly_rows = std::clamp<double>(end - 500, 0, dispatch.grid.y);
      const double time = 0.3 + 0.2 * costly_rows * dispatch.grid.x;
      EXPECT_LT(time, limit);
      return time;
    });
  }
}

TEST_F(Pacing, BlocksThatOutlastTheBudgetStillFillTheDevice) {
  per_wave[0] = 500;
  Pacer pacer(plan, device);
  EXPECT_THAT(run(pacer, frame_of({{100}})), testing::SizeIs(10));
}

TEST_F(Pacing, ThousandsOfShortPassesBecomeOneSubmission) {
  plan.kernels.resize(2000, plan.kernels.front());
  Frame frame(plan, device.max_grid);
  for (KernelId id = 0; id < plan.kernels.size(); ++id) frame.dispatch(id, {1});
  Pacer pacer(plan, device);
  for (int round = 0; round < 3; ++round) {
    pacer.run_in_parts(frame, [](const Frame& part, Pacer::Remaining) {
      return 0.3 + 0.005 * static_cast<double>(part.commands());
    });
  }
  EXPECT_TRUE(pacer.is_short(frame));
}

TEST_F(Pacing, ANativeKernelIsNeverDivided) {
  plan.kernels[0].body.clear();
  Pacer pacer(plan, device);
  EXPECT_THAT(run(pacer, frame_of({{300, 200}})), testing::SizeIs(1));
}

TEST_F(Pacing, PartsCoverEveryBlockAndVertexOnceAndInOrder) {
  std::mt19937 random(14);
  const auto up_to = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  for (int round = 0; round < 100; ++round) {
    const Size3 grid{up_to(40), up_to(20), up_to(8)};
    const unsigned vertices = 3 * up_to(50000);
    Frame frame(plan, round % 2 == 0 ? device.max_grid : Size3{7, 5, 3});
    frame.draw(0, vertices);
    frame.dispatch(0, grid);
    frame.draw(0, vertices);

    std::multiset<std::array<unsigned, 3>> blocks;
    std::array<unsigned, 2> drawn{};
    const auto follow = [](const std::vector<Draw>& draws, unsigned& count) {
      for (const Draw& draw : draws) {
        EXPECT_EQ(draw.first_vertex, count);
        EXPECT_EQ(draw.size.vertices % 3, 0);
        count += draw.size.vertices;
      }
    };
    Pacer(plan, device).run_in_parts(frame, [&](const Frame& part, Pacer::Remaining) {
      EXPECT_EQ(part.position.first, drawn[0] == 0);
      follow(part.before, drawn[0]);
      for (const Dispatch& dispatch : part.dispatches) {
        EXPECT_EQ(drawn, (std::array{vertices, 0U}));
        const ArgumentWords& words = dispatch.arguments;
        EXPECT_EQ((Size3{words[3], words[4], words[5]}), grid);
        const auto [x, y, z] = dispatch.grid;
        for (unsigned i = 0; i < x * y * z; ++i) {
          const std::array block{words[0] + i % x, words[1] + i / x % y, words[2] + i / x / y};
          EXPECT_TRUE(block[0] < grid.x && block[1] < grid.y && block[2] < grid.z);
          EXPECT_EQ(blocks.count(*blocks.insert(block)), 1);
        }
      }
      follow(part.after, drawn[1]);
      EXPECT_EQ(part.position.last, drawn[1] == vertices);
      return up_to(150);
    });
    EXPECT_EQ(blocks.size(), grid.volume());
    EXPECT_EQ(drawn, (std::array{vertices, vertices}));
  }
}

}  // namespace
}  // namespace app
