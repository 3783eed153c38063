#include <gtest/gtest.h>

#include "scenes/builtin/scenes.hpp"
#include "support/on_backend.hpp"

namespace app {
namespace {

using SplitDispatch = OnEachBackend;

TEST_P(SplitDispatch, GivesTheSameBitsAsAWholeOne) {
  const Request request{
      .scene = &built_in_scenes().front(), .settings = {{"bodies", 700}}, .viewport = {97, 65}};
  const Configuration configuration = configure(request, *GetParam(), devices);
  Simulation whole(devices, configuration);
  whole.step();

  Simulation split(devices, configuration);
  Frame frame(split.plan(), {3, 2, 1});
  split.plan().record({configuration.parameters, split.camera}, frame);
  ASSERT_GT(frame.dispatches.size(), 2 * split.record(true).dispatches.size());
  split.backend().run(frame);

  EXPECT_EQ(split.read("velocity"), whole.read("velocity"));
  EXPECT_EQ(split.read_picture(), whole.read_picture());
}

INSTANTIATE_TEST_SUITE_P(On, SplitDispatch, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app
