// The parts of the viewer that need no job.

#include <gmock/gmock.h>

#include <random>

#include "compile/compilers.hpp"
#include "scenes/live/plot_history.hpp"
#include "scenes/live/scene.hpp"
#include "support/text.hpp"

namespace app::live {
namespace {

TEST(LiveScene, ACountThatChangesInEveryFrameSeldomNeedsANewPlan) {
  const auto cloud = [](std::size_t points) {
    Description description{.kind = tandem::ViewKind::points};
    description.parts = {Description::Part{Scalar::f32, {points, 3}},
                         Description::Part{Scalar::f32, {points, 1}}};
    return std::vector{View{.name = "cloud", .description = description, .shape_changes = 2}};
  };
  auto scene = std::make_unique<ViewsScene>(cloud(1000));
  const std::vector<Parameter> table = scene->scene().parameters;
  const Parameters parameters(table, DeviceClass::discrete);
  const DeviceTraits device;
  const State none;
  const app::Setup setup{parameters, device, {640, 480}, none};
  Plan plan = scene->scene().plan(setup);

  int plans = 0;
  std::mt19937 random(1);
  for (std::size_t frame = 0, points = 0; frame < 400; ++frame) {
    points = 1000 + 100 * frame + random() % 500;
    if (const auto capacities = scene->try_to_reuse(plan, setup, cloud(points))) {
      scene = std::make_unique<ViewsScene>(cloud(points), *capacities);
      plan = scene->scene().plan(setup);
      ++plans;
    }
    ASSERT_GE(find_named(plan.resources, "1. cloud", "input").bytes(), 12 * points);
  }
  EXPECT_LE(plans, 30);
}

TEST(LiveScene, ItsOwnKernelsCompileForCuda) {
  Description picture{.kind = tandem::ViewKind::image, .is_picture = true};
  picture.parts[0] = {Scalar::f32, {30, 40}};
  const ViewsScene views({{.name = "picture", .description = picture}});
  const Parameters parameters(views.scene().parameters, DeviceClass::discrete);
  const Plan plan = views.scene().plan({parameters, {}, {640, 480}, {}});
  ASSERT_EQ(plan.kernels.size(), 2);
  for (const Kernel& kernel : plan.kernels) {
    const std::string source = kernel_source(plan, kernel, {Language::cuda, Math::fast});
    EXPECT_NO_THROW(compile_cuda(kernel.pass.label, source, 90, Math::fast));
  }
}

TEST(PlotHistory, KeepsSpikesAndGapsInBoundedMemory) {
  const auto plot = std::make_unique<tandem::detail::protocol::Plot>();
  PlotHistory history;
  constexpr std::size_t count = 300'000;
  for (std::size_t step = 0; step < count; ++step) {
    const bool in_gap = step >= 200'000 && step < 201'000;
    plot->ring[step % plot->ring.size()] = step == 123'457 ? 9
                                           : step == 77    ? -9
                                           : in_gap        ? INFINITY
                                                           : 1;
    ++plot->count;
    if (step % 10'000 == 9'999) history.follow(*plot);
  }
  const auto [steps, values] = history.points();
  EXPECT_EQ(history.count(), count);
  EXPECT_LE(steps.size(), 2 * PlotHistory::most_runs);
  EXPECT_TRUE(std::ranges::is_sorted(steps));
  EXPECT_EQ(steps.at(std::ranges::find(values, 9) - values.begin()), 123'457);
  EXPECT_EQ(steps.at(std::ranges::find(values, -9) - values.begin()), 77);
  EXPECT_TRUE(std::isnan(values.at(std::ranges::lower_bound(steps, 200'400) - steps.begin())));
}

}  // namespace
}  // namespace app::live
