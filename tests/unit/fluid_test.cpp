#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <glm/glm.hpp>

#include <cmath>
#include <random>

#include "engine/simulation.hpp"
#include "plan/locations.hpp"
#include "scenes/builtin/fluid/solver.hpp"
#include "scenes/builtin/fluid/start.hpp"
#include "scenes/builtin/reference.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

TEST(FluidTransforms, FitEveryDeviceAtEverySize) {
  for (const DeviceTraits& device :
       {DeviceTraits{}, DeviceTraits{.max_shared_bytes = 49152},
        DeviceTraits{.max_block_threads = 256, .max_shared_bytes = 32768}}) {
    for (unsigned size = 64; size <= 4096; size *= 2) {
      for (const fluid::Along along : {fluid::Along::rows, fluid::Along::columns}) {
        const fluid::TransformShape shape = fluid::choose_shape(size, along, device);
        EXPECT_LE(shape.threads(), device.max_block_threads) << size;
        EXPECT_LE(shape.shared_bytes(shape.parts_within(device.max_shared_bytes)),
                  device.max_shared_bytes)
            << size;
      }
    }
  }
}

TEST(FluidStart, HasNoDivergenceAndNoMeanFlow) {
  constexpr unsigned size = 256;
  const Array velocity = fluid::initial_velocity(size);
  const auto at = [cells = velocity.as<glm::vec2>()](unsigned x, unsigned y) {
    return glm::dvec2(cells[y % size * size + x % size]);
  };
  glm::dvec2 sum(0);
  double divergence = 0;
  double curl = 0;
  for (unsigned y = 1; y <= size; ++y) {
    for (unsigned x = 1; x <= size; ++x) {
      const glm::dvec2 across = at(x + 1, y) - at(x - 1, y);
      const glm::dvec2 down = at(x, y + 1) - at(x, y - 1);
      sum += at(x, y);
      divergence += std::abs(across.x + down.y);
      curl += std::abs(across.y - down.x);
    }
  }
  EXPECT_LT(divergence, 2e-3 * curl);
  EXPECT_LT(glm::length(sum) / size / size, 1e-6);
}

class FluidPlan : public testing::Test {
 protected:
  std::string refusal(const char* resource, const Array& array) {
    try {
      scene.fit(resource, array, parameters);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  Scene scene = fluid_scene();
  Parameters parameters{scene.parameters, DeviceClass::discrete};
};

TEST_F(FluidPlan, TakesItsSizeFromAGridButNotFromAnyPicture) {
  scene.fit("velocity", Array(Scalar::f32, {128, 128, 2}), parameters);
  EXPECT_EQ(parameters["size"], 128);
  scene.fit("dye", Array(Scalar::u8, {603, 801, 4}), parameters);
  EXPECT_EQ(parameters["size"], 128);
  scene.fit("dye", Array(Scalar::u8, {256, 256, 4}), parameters);
  EXPECT_EQ(parameters["size"], 256);
}

TEST_F(FluidPlan, SaysWhatIsWrongWithAFile) {
  using testing::HasSubstr;
  for (const ArrayShape& shape :
       {ArrayShape{}, ArrayShape{64, 64}, ArrayShape{64, 64, 3}, ArrayShape{64, 128, 2},
        ArrayShape{96, 96, 2}, ArrayShape{32, 32, 2}})
    EXPECT_THAT(refusal("velocity", Array(Scalar::f32, shape)), HasSubstr("expected (N, N, 2)"));
  for (const ArrayShape& shape : {ArrayShape{}, ArrayShape{8, 8, 3}, ArrayShape{0, 8, 4}})
    EXPECT_THAT(refusal("dye", Array(Scalar::f32, shape)), HasSubstr("expected (H, W, 4)"));
  for (const double value : {std::nan(""), HUGE_VAL, -1e9}) {
    Array velocity(Scalar::f32, {64, 64, 2});
    velocity.set(2 * (5 * 64 + 7) + 1, value);
    EXPECT_THAT(refusal("velocity", velocity), HasSubstr("row 5, column 7"));
  }
}

TEST_F(FluidPlan, SharesOnlyAPictureThatCanBeRinged) {
  const Plan plan = scene.plan({parameters, {}, {1280, 720}, {}});
  const ResourceLocations locations(plan, MemorySide::cuda, 3);
  EXPECT_THAT(locations.shared(), testing::ElementsAre(plan.display));
  EXPECT_EQ(locations.slots(), 3U);
}

/// Runs on the first backend that works, with the stirrer off unless `settings` turn it on.
class FluidRun : public testing::Test {
 protected:
  static constexpr std::size_t size = 64;

  Simulation start(State loaded, std::vector<Setting> settings = {}, Extent viewport = {64, 32}) {
    settings.insert(settings.begin(), {{"size", size}, {"stir", 0}});
    const Request request{
        &scene, settings, viewport, {}, std::make_shared<State>(std::move(loaded))};
    return {devices, configure(request, backend_info, devices)};
  }

  std::vector<double> stepped(const Array& velocity, std::vector<Setting> settings = {}) {
    Simulation simulation = start({{"velocity", velocity}}, std::move(settings));
    simulation.step();
    return to_doubles(simulation.read("velocity"));
  }

  Array noise(ArrayShape shape, float least = -1) {
    Array array(Scalar::f32, std::move(shape));
    for (float& value : array.as<float>())
      value = std::uniform_real_distribution(least, 1.0F)(random);
    return array;
  }

  static Array array_of(const std::vector<double>& values) {
    Array array(Scalar::f32, {size, size, 2});
    for (std::size_t i = 0; i < values.size(); ++i) array.set(i, values[i]);
    return array;
  }

  std::mt19937 random{1};
  Scene scene = fluid_scene();
  Devices devices{{}};
  const BackendInfo& backend_info = choose_backend("auto", devices);
};

// The kernels treat rows and columns, and column 0, quite differently. The fluid must not.
TEST_F(FluidRun, StepsAShiftedAndTransposedFieldToTheSameResult) {
  for (int trial = 0; trial < 4; ++trial) {
    const auto moved = [right = random(), down = random()](const std::vector<double>& field) {
      std::vector<double> result(field.size());
      for (std::size_t i = 0; i < field.size(); ++i) {
        const std::size_t x = (i / 2 / size + right) % size;
        const std::size_t y = (i / 2 + down) % size;
        result[2 * (y * size + x) + 1 - i % 2] = field[i];
      }
      return result;
    };
    const Array field = noise({size, size, 2});
    EXPECT_LT(relative_l2(stepped(array_of(moved(to_doubles(field)))), moved(stepped(field))),
              1e-6);
  }
}

TEST_F(FluidRun, ProjectsOnceAndForAll) {
  const std::vector<double> once = stepped(noise({size, size, 2}), {{"dt", 0}});
  EXPECT_LT(relative_l2(stepped(array_of(once), {{"dt", 0}}), once), 1e-6);
}

TEST_F(FluidRun, KeepsTheDyeWithinItsRangeAtTheLongestStep) {
  Simulation simulation =
      start({{"velocity", noise({size, size, 2}, -1e4F)}, {"dye", noise({7, 5, 4}, 0.25F)}},
            {{"dt", 1}, {"viscosity", 0}});
  for (int step = 0; step < 20; ++step) simulation.step();
  EXPECT_THAT(to_doubles(simulation.read("dye")),
              testing::Each(testing::AllOf(testing::Ge(0.25), testing::Le(1))));
}

TEST_F(FluidRun, LeavesTheStateAloneWhilePaused) {
  Simulation simulation = start({}, {{"stir", 1}});
  simulation.step();
  const State before{{"dye", simulation.read("dye")}, {"velocity", simulation.read("velocity")}};
  simulation.redraw();
  for (const auto& [name, array] : before) EXPECT_TRUE(simulation.read(name) == array) << name;
}

TEST_F(FluidRun, FollowsTheMouseAndTakesItsInkUnderTheCursor) {
  Simulation simulation = start({{"velocity", Array(Scalar::f32, {size, size, 2})},
                                 {"dye", Array(Scalar::f32, {size, size, 4})}});
  simulation.step({.position = {0.75F, 0.25F}, .drag = {0, 0.01F}, .down = true});
  // The picture is twice as wide as high, so it shows rows 16 to 47.
  const Array velocity = simulation.read("velocity");
  const glm::vec2 flow = velocity.as<glm::vec2>()[24 * size + 48];
  EXPECT_GT(flow.y, 0.05);
  EXPECT_LT(std::abs(flow.x), 0.3 * flow.y);
  const Array picture = simulation.read_picture();
  const auto brightness = [&](std::size_t x, std::size_t y) {
    return glm::length(glm::vec3(picture.as<glm::u8vec4>()[y * 64 + x]));
  };
  EXPECT_GT(brightness(48, 8), 100);
  EXPECT_LT(brightness(48, 24), 20);
  EXPECT_LT(brightness(16, 8), 20);
}

TEST_F(FluidRun, FillsAnyViewportTheRightWayUp) {
  Array dye(Scalar::f32, {size, size, 4});
  for (std::size_t cell = 0; cell < size * size; ++cell)
    dye.as<glm::vec4>()[cell] = {cell % size < size / 2, cell / size < size / 2, 0.5, 1};
  for (const Extent viewport : {Extent{1280, 720}, Extent{90, 400}}) {
    Simulation simulation = start({{"dye", dye}}, {}, viewport);
    simulation.redraw();
    const Array picture = simulation.read_picture();
    ASSERT_EQ(picture.shape, (ArrayShape{viewport.height, viewport.width, 4}));
    for (const std::size_t y : {viewport.height / 10, viewport.height * 9 / 10}) {
      for (const std::size_t x : {viewport.width / 10, viewport.width * 9 / 10}) {
        const glm::u8vec4 pixel = picture.as<glm::u8vec4>()[y * viewport.width + x];
        EXPECT_NEAR(pixel.r, x < viewport.width / 2 ? 255 : 0, 10);
        EXPECT_NEAR(pixel.g, y < viewport.height / 2 ? 255 : 0, 10);
        EXPECT_NEAR(pixel.b, 128, 10);
      }
    }
  }
}

}  // namespace
}  // namespace app
