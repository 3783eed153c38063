#include <gtest/gtest.h>

#include "engine/simulation.hpp"
#include "scenes/scenes.hpp"

namespace app {
namespace {

TEST(SplitDispatch, GivesTheSameBitsAsAWholeOne) {
  Devices devices({.validate = true});
  const Request request{
      .scene = &built_in_scenes().front(), .settings = {{"bodies", 700}}, .viewport = {97, 65}};
  for (const char* backend : {"gl-glsl", "vk-glsl"}) {
    const Configuration configuration = configure(request, choose_route(backend, devices), devices);
    Simulation whole(devices, configuration);
    whole.step();

    Simulation split(devices, configuration);
    Frame frame(split.plan(), {3, 2, 1});
    split.plan().record({configuration.parameters, split.camera}, frame);
    ASSERT_GT(frame.dispatches.size(), 2 * split.record(true).dispatches.size());
    split.backend().run(frame);

    EXPECT_EQ(split.read("velocity"), whole.read("velocity")) << backend;
    EXPECT_EQ(split.read_picture(), whole.read_picture()) << backend;
  }
  EXPECT_EQ(devices.log().count(), 0);
}

}  // namespace
}  // namespace app
