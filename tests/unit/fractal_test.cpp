#include <gtest/gtest.h>

#include <random>

#include "scenes/builtin/scenes.hpp"

namespace app {
namespace {

class FractalSteering : public testing::Test {
 protected:
  static constexpr Extent picture{801, 603};

  [[nodiscard]] double pixel() const { return 2.5 / parameters["zoom"] / picture.height; }

  [[nodiscard]] glm::dvec2 point_under(glm::dvec2 position) const {
    return {parameters["center_x"] + (position.x - 0.5) * picture.width * pixel(),
            parameters["center_y"] - (position.y - 0.5) * picture.height * pixel()};
  }

  Scene scene = fractal_scene();
  Parameters parameters{scene.parameters, DeviceClass::discrete};
};

TEST_F(FractalSteering, KeepsThePointUnderTheCursorAtAnyZoom) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit;
  for (int i = 0; i < 300; ++i) {
    const Pointer pointer{.position = {unit(random), unit(random)},
                          .drag = 0.1F * glm::vec2(unit(random) - 0.5F, unit(random) - 0.5F),
                          .wheel = 3 * unit(random) - 1,
                          .down = true};
    const glm::dvec2 held = point_under(glm::dvec2(pointer.position) - glm::dvec2(pointer.drag));
    scene.steer(pointer, picture, parameters);
    ASSERT_NEAR(point_under(pointer.position).x, held.x, 0.1 * pixel());
    ASSERT_NEAR(point_under(pointer.position).y, held.y, 0.1 * pixel());
  }
  EXPECT_GT(parameters["zoom"], 1e11);
}

TEST_F(FractalSteering, ChangesNothingWhileTheMouseRests) {
  const Parameters before = parameters;
  scene.steer({.position = {0.1F, 0.8F}}, picture, parameters);
  EXPECT_EQ(parameters, before);
}

TEST_F(FractalSteering, StopsAtTheLimits) {
  scene.steer({.drag = {100, 100}, .wheel = -1000, .down = true}, picture, parameters);
  EXPECT_EQ(parameters["zoom"], 0.1);
  EXPECT_EQ(parameters["center_x"], -4);
  EXPECT_EQ(parameters["center_y"], 4);
  scene.steer({.wheel = 1000}, picture, parameters);
  EXPECT_EQ(parameters["zoom"], 1e12);
}

}  // namespace
}  // namespace app
