#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "plan/locations.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// A scene's description, with no device behind it.
struct Described {
  Scene scene;
  Parameters parameters{scene.parameters, DeviceClass::discrete};

  [[nodiscard]] Plan plan(Extent viewport = {64, 64}, const State& loaded = {}) const {
    return scene.plan({parameters, {}, viewport, loaded});
  }

  [[nodiscard]] Frame frame(const Plan& plan, std::uint64_t step, bool advance = true) const {
    Frame made(plan, DeviceTraits{}.max_grid);
    plan.record({parameters, scene.camera.value_or(Camera{}), {}, step, advance}, made);
    return made;
  }

  void expect_refused(const Array& array, const char* reason) {
    EXPECT_THAT([&] { scene.fit(scene.loadable.front(), array, parameters); },
                ThrowsMessage<InputError>(HasSubstr(reason)));
  }
};

TEST(Waves, IsOneDispatchAndOneDrawThatCanBeRinged) {
  const Described waves{waves_scene()};
  const Plan plan = waves.plan();
  const Frame frame = waves.frame(plan, 0);
  EXPECT_EQ(frame.dispatches.size(), 1U);
  EXPECT_EQ(frame.before.size() + frame.after.size(), 1U);
  EXPECT_EQ(ResourceLocations(plan, MemorySide::cuda, 3).slots(), 3U);
}

TEST(Waves, RepeatsItsLastStepWhilePaused) {
  const Described waves{waves_scene()};
  const Plan plan = waves.plan();
  const ArgumentWords paused = waves.frame(plan, 8, false).dispatches.at(0).arguments;
  EXPECT_EQ(paused, waves.frame(plan, 7).dispatches.at(0).arguments);
  EXPECT_NE(paused, waves.frame(plan, 8).dispatches.at(0).arguments);
}

TEST(Waves, KeepsItsPhaseAfterABillionSteps) {
  const Described waves{waves_scene()};
  const Plan plan = waves.plan();
  constexpr std::uint64_t step = 1'000'000'007;
  const auto time = std::bit_cast<float>(waves.frame(plan, step).dispatches.at(0).arguments[2]);
  EXPECT_NEAR(std::sin(time), std::sin(step * waves.parameters["dt"]), 1e-6);
  EXPECT_NEAR(std::cos(time), std::cos(step * waves.parameters["dt"]), 1e-6);
}

TEST(Waves, LoadsOnlyASquareGrid) {
  Described waves{waves_scene()};
  waves.scene.fit("vertices", Array(Scalar::f32, {81, 4}), waves.parameters);
  EXPECT_EQ(waves.parameters["size"], 9);
  for (const ArrayShape& shape :
       {ArrayShape{80, 4}, ArrayShape{81, 3}, ArrayShape{9, 9, 4}, ArrayShape{}})
    waves.expect_refused(Array(Scalar::f32, shape), "expected (size * size, 4)");
  waves.expect_refused(Array(Scalar::f32, {1, 4}), "size");
}

TEST(Lens, TakesItsSizeFromALoadedPictureAndDrawsNothing) {
  const Described lens{lens_scene()};
  const Plan plan = lens.plan({64, 64}, {{"source", Array(Scalar::u8, {3, 5, 4})}});
  EXPECT_EQ(plan.resources[plan.display].extent(), (Extent{5, 3}));
  EXPECT_TRUE(plan.drawings.empty());
}

TEST(Lens, RefusesWhatIsNoPictureOfHalfFloats) {
  Described lens{lens_scene()};
  for (const ArrayShape& shape : {ArrayShape{4, 4}, ArrayShape{4, 4, 3}, ArrayShape{0, 4, 4}})
    lens.expect_refused(Array(Scalar::f32, shape), "expected (height, width, 4)");
  for (const double value : {7e4, -7e4, std::nan("")}) {
    Array picture(Scalar::f32, {2, 3, 4});
    picture.set(21, value);
    lens.expect_refused(picture, "row 1, column 2");
  }
}

TEST(Lens, CoversAnyPictureWithStripsAndLeavesNoneEmpty) {
  Described lens{lens_scene()};
  std::mt19937 random(1);
  std::uniform_int_distribution<unsigned> side(1, 16384);
  for (unsigned i = 0; i < 330; ++i) {
    lens.parameters.set("radius", i % 33);
    const Extent size{side(random), 1 + (side(random) >> (i % 12))};
    const Plan plan = lens.plan(size);
    const Dispatch dispatch = lens.frame(plan, 0).dispatches.at(0);
    const unsigned strip = dispatch.arguments[2];
    ASSERT_GE(dispatch.grid.x * plan.kernels.at(0).block.x, 3 * size.width);
    ASSERT_GE(dispatch.grid.y * strip, size.height);
    ASSERT_LT((dispatch.grid.y - 1) * strip, size.height);
  }
}

}  // namespace
}  // namespace app
