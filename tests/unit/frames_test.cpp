// Long frames, resizes and the timing of passes, on every backend that can run.

#include <gmock/gmock.h>

#include "engine/measure.hpp"
#include "scenes/builtin/reference.hpp"
#include "scenes/builtin/scenes.hpp"
#include "scenes/user/open.hpp"
#include "support/scratch_folder.hpp"
#include "tools/inspect/passes.hpp"

namespace app {
namespace {

constexpr const char* picture = R"(
[images.picture]
type = "rgba8"
size = [1, 1]
[draw]
image = "picture"
)";

class Frames : public testing::TestWithParam<const BackendInfo*> {
 protected:
  void SetUp() override {
    if (const auto obstacle = obstacle_to(*GetParam(), devices)) GTEST_SKIP() << *obstacle;
  }
  void TearDown() override { EXPECT_EQ(devices.log().count(), 0); }

  Configuration open(const std::string& description, Extent viewport = {32, 24}) {
    folder.write("scene.toml", "format = 1\n" + description + picture);
    folder::Files files;
    scene = folder::open_scene(folder.path(), files);
    return configure({.scene = &scene, .viewport = viewport}, *GetParam(), devices);
  }

  Devices devices{{.validate = true}};
  ScratchFolder folder;
  Scene scene;
};

TEST_P(Frames, InPartsGiveTheSameBitsAndOneTimingEach) {
  const std::map<std::string, std::vector<Setting>> settings{
      {"galaxy", {{"bodies", 1100}}}, {"fluid", {{"size", 64}}}, {"waves", {{"size", 64}}}};
  for (const Scene& each : built_in_scenes()) {
    Request request{.scene = &each, .viewport = {97, 65}, .options = {.timed = true}};
    if (settings.contains(each.name)) request.settings = settings.at(each.name);
    const Configuration configuration = configure(request, *GetParam(), devices);
    Simulation whole(devices, configuration);
    Simulation divided(devices, configuration);
    // One multiprocessor makes small parts, and slow ones keep them small.
    Pacer pacer(divided.plan(), {.warp_size = 64, .sm_count = 1});
    for (std::uint64_t step = 0; step < 4; ++step) {
      const auto record = [&](const Simulation& simulation) {
        Frame frame(simulation.plan(), simulation.device().max_grid);
        simulation.plan().record({configuration.parameters, simulation.camera, {}, step}, frame);
        return frame;
      };
      whole.backend().run(record(whole));
      if (step == 1) {
        divided.backend().run(record(divided));
      } else {
        std::size_t parts = 0;
        pacer.run_in_parts(record(divided), [&](const Frame& part, Pacer::Remaining) {
          divided.backend().run(part);
          if (++parts % 3 == 0) divided.backend().take_back();  // as the window does
          return Pacer::budget;
        });
        EXPECT_GT(parts, 1) << each.name;
      }
      for (const std::string& name : whole.dumpable())
        EXPECT_TRUE(divided.read(name) == whole.read(name)) << each.name << ' ' << name << step;
    }
    divided.backend().finish();
    EXPECT_THAT(divided.backend().take_timings(), testing::SizeIs(4)) << each.name;
  }
}

TEST_P(Frames, CancellingBringsBackTheStateFromBefore) {
  folder.write("add.kernel", "KERNEL { count[global_index().x] += 1u; }");
  Simulation simulation(devices, open(R"(
    [buffers]
    count = { type = "uint", size = 1048576 }
    [[passes]]
    name = "add"
    kernel = "add.kernel"
    threads = "count"
    block = [256]
    update = ["count"]
    repeat = 20)"));
  const Array before = simulation.read("count");
  simulation.monitor = [&](const FrameProgress& progress) {
    EXPECT_TRUE(progress.can_undo);
    EXPECT_GT(simulation.read("count").at(0), 0);
    return progress.reports < 2;
  };
  EXPECT_THROW(simulation.step(), FrameCancelled);
  EXPECT_EQ(simulation.steps(), 0);
  EXPECT_TRUE(simulation.read("count") == before);

  simulation.monitor = nullptr;
  simulation.step();
  EXPECT_EQ(simulation.steps(), 1);
  const Array after = simulation.read("count");
  EXPECT_EQ(std::ranges::count(after.as<std::uint32_t>(), 20), 1048576);
}

TEST_P(Frames, CancellingASetUpLeavesTheSceneAsItWas) {
  const Request request{
      .scene = &built_in_scenes().front(), .settings = {{"bodies", 100}}, .viewport = {32, 24}};
  Configuration configuration = configure(request, *GetParam(), devices);
  Simulation simulation(devices, configuration);
  simulation.step();
  const Array before = simulation.read("position");
  configuration.parameters.set("bodies", 300000);
  const Array large = Simulation(devices, configuration).read("position");

  simulation.monitor = [](const FrameProgress& progress) { return !progress.preparing; };
  EXPECT_THROW(simulation.reconfigure(configuration), FrameCancelled);
  EXPECT_EQ(simulation.steps(), 1);
  EXPECT_EQ(simulation.read("position"), before);

  simulation.monitor = [](const FrameProgress&) { return true; };
  simulation.reconfigure(configuration);
  EXPECT_TRUE(simulation.read("position") == large);
}

TEST_P(Frames, SeventyThousandDispatchesRun) {
  folder.write("add.kernel", "KERNEL { count[0] += 1u; }");
  std::string description = "[buffers]\ncount = { type = \"uint\", size = 1 }\n";
  for (int pass = 0; pass < 7; ++pass) {
    description += std::format(R"([[passes]]
      name = "add{}"
      kernel = "add.kernel"
      threads = 1
      block = [1]
      update = ["count"]
      repeat = 10000
      )",
                               pass);
  }
  Simulation simulation(devices, open(description));
  simulation.step();
  EXPECT_EQ(simulation.read("count").at(0), 70000);
}

TEST_P(Frames, AResizeKeepsWhatFitsAndStartsTheRest) {
  const std::string pixel = R"(KERNEL {
    int x = int(global_index().x), y = int(global_index().y);
    if (x >= field_width || y >= field_height) return;
    int i = y * field_width + x;)";
  folder.write("begin.kernel", pixel + R"(
    store_pixel(field, x, y, vec4(float(x + 100 * y + steps[0])));
    cells[i] = vec2(float(x), float(y)); })");
  folder.write("grow.kernel", pixel + R"(
    store_pixel(field, x, y, load_pixel(field, x, y) + vec4(0.5f));
    cells[i] += vec2(0.5f);
    if (i == 0) steps[0] += 1; })");
  Configuration configuration = open(R"(
    [buffers]
    cells = { type = "vec2", size = "viewport" }
    steps = { type = "int", size = 1 }
    [images.field]
    type = "r32f"
    size = "viewport"
    [[passes]]
    name = "begin"
    when = "start"
    kernel = "begin.kernel"
    threads = "field"
    read = ["steps"]
    write = ["field", "cells"]
    arguments = ["field_width", "field_height"]
    [[passes]]
    name = "grow"
    kernel = "grow.kernel"
    threads = "field"
    update = ["field", "cells", "steps"]
    arguments = ["field_width", "field_height"])");
  Simulation simulation(devices, configuration);
  simulation.step();
  Extent kept = configuration.viewport;
  for (const Extent size : {Extent{41, 24}, {41, 30}, {19, 37}, {50, 7}, {1, 1}, {9, 9}}) {
    configuration.viewport = size;
    simulation.reconfigure(configuration);
    kept = {std::min(kept.width, size.width), std::min(kept.height, size.height)};
    std::vector<double> field;
    std::vector<double> cells;
    for (unsigned y = 0; y < size.height; ++y) {
      for (unsigned x = 0; x < size.width; ++x) {
        const double grown = x < kept.width && y < kept.height ? 0.5 : 0;
        field.push_back(x + 100 * y + grown);
        cells.insert(cells.end(), {x + grown, y + grown});
      }
    }
    EXPECT_EQ(to_doubles(simulation.read("field")), field);
    EXPECT_EQ(to_doubles(simulation.read("cells")), cells);
    EXPECT_EQ(simulation.read("steps").at(0), 1);
    EXPECT_EQ(simulation.steps(), 1);
  }
}

TEST_P(Frames, PassesAreTimedOnlyOnStatesThatFramesProduce) {
  folder.write("clear.kernel", "KERNEL { counter[0] = 0u; }");
  folder.write("append.kernel", R"(KERNEL {
    uint slot = atomic_add(counter[0], 1u);
    if (slot >= 256u) atomic_add(counter[1], 1u); })");
  folder.write("show.kernel", R"(KERNEL {
    store_pixel(picture, 0, 0, vec4(1.0f));
    shown[0] = 0u; })");
  folder.write("count.kernel", "KERNEL { shown[0] += 1u; }");
  Simulation simulation(devices, open(R"(
    [buffers]
    counter = { type = "uint", size = 2 }
    shown = { type = "uint", size = 1 }
    [[passes]]
    name = "clear"
    kernel = "clear.kernel"
    threads = 1
    block = [1]
    update = ["counter"]
    [[passes]]
    name = "append"
    kernel = "append.kernel"
    threads = 256
    block = [64]
    update = ["counter"]
    [[passes]]
    name = "show"
    when = "draw"
    kernel = "show.kernel"
    threads = 1
    block = [1]
    write = ["picture", "shown"]
    [[passes]]
    name = "count"
    when = "draw"
    kernel = "count.kernel"
    threads = 1
    block = [1]
    update = ["shown"])"));
  for (const Kernel& timed : simulation.plan().kernels) {
    const auto wanted = [&](const Kernel& kernel) { return &kernel == &timed; };
    EXPECT_GT(time_within_frames(simulation, wanted, 0.01), 0) << timed.pass.label;
    EXPECT_EQ(simulation.read("shown").at(0), 1);
  }
  EXPECT_GT(time_workload(simulation, 0.01), 0);
  EXPECT_THAT(to_doubles(simulation.read("counter")), testing::ElementsAre(256, 0));

  const std::uint64_t steps = simulation.steps();
  PassProfile profile(simulation, {GetParam(), GetParam()});
  while (!profile.done()) profile.advance();
  EXPECT_THAT(profile.rows(), testing::SizeIs(4));
  EXPECT_EQ(simulation.steps(), steps);
}

INSTANTIATE_TEST_SUITE_P(On, Frames, testing::ValuesIn(all_backends()), [](const auto& each) {
  std::string name = each.param->name;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace app
