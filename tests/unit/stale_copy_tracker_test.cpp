#include "backends/gl_cuda_copy/stale_copy_tracker.hpp"

#include <gmock/gmock.h>

#include <random>

#include "plan/chunks.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// A scene's frames, each described by what it moves: before the draws, to CUDA, and back.
class TrackedFrames {
 public:
  explicit TrackedFrames(Scene scene, const State& loaded = {})
      : scene_(std::move(scene)),
        parameters_(scene_.parameters, DeviceClass::software),
        plan_(scene_.plan({parameters_, {}, {64, 64}, loaded})) {}

  void write(std::string_view name) {
    const Resource& resource = find_named(plan_.resources, name, "resource");
    tracker_.note_write(static_cast<ResourceId>(&resource - plan_.resources.data()),
                        MemorySide::cuda);
  }

  std::string next(bool advance) {
    Frame frame(plan_, DeviceTraits{}.max_grid);
    plan_.record({parameters_, {}, {}, 0, advance}, frame);
    const auto names = [&](const std::vector<ResourceId>& ids) {
      return join(ids, " ", [&](ResourceId id) { return plan_.resources[id].name; });
    };
    const StaleCopyTracker::Moves moves = tracker_.moves_for(frame);
    return names(moves.before_draws) + '|' + names(moves.before_kernels) + '|' +
           names(moves.after_kernels);
  }

 private:
  Scene scene_;
  Parameters parameters_;
  Plan plan_;
  ResourceLocations locations_{plan_, MemorySide::cuda};
  StaleCopyTracker tracker_{plan_, locations_};
};

TEST(StaleCopyTracker, TheGalaxysBodiesTravelOnlyWhenTheyHaveMoved) {
  TrackedFrames frames(galaxy_scene());
  frames.write("position");
  frames.write("look");
  EXPECT_EQ(frames.next(false), "position|light|image");
  EXPECT_EQ(frames.next(false), "|light|image");
  EXPECT_EQ(frames.next(true), "|light|image position");
  EXPECT_EQ(frames.next(true), "|light|image position");
}

TEST(StaleCopyTracker, PausedVerticesStayWhereTheyAre) {
  TrackedFrames frames(waves_scene(), {{"vertices", Array(Scalar::f32, {4, 4})}});
  EXPECT_EQ(frames.next(true), "||vertices");
  EXPECT_EQ(frames.next(false), "||");
}

/// Two sides that really copy, beside one that shares. A value stands for all that made it.
struct Model {
  std::vector<std::size_t> shared;
  std::vector<std::size_t> graphics = shared;
  std::vector<std::size_t> cuda = shared;
  std::size_t writes = 0;

  void touch(std::vector<std::size_t>& side, const Binding& binding) {
    const ResourceId id = binding.resource;
    ASSERT_EQ(side[id], shared[id]) << "resource " << id << " is out of date";
    if (binding.use != Use::read) side[id] = shared[id] = ++writes;
  }

  void draw(const Plan& plan, std::span<const Draw> draws) {
    for (const Draw& draw : draws) {
      const Drawing& drawing = plan.drawings[draw.drawing];
      for (const Binding& binding : drawing.pass.bindings) touch(graphics, binding);
      if (drawing.clear) graphics[drawing.target] = shared[drawing.target];
      touch(graphics, {"", drawing.target, Use::write});
    }
  }

  static void copy(std::span<const ResourceId> ids, const std::vector<std::size_t>& from,
                   std::vector<std::size_t>& to) {
    for (const ResourceId id : ids) {
      ASSERT_GT(from[id], to[id]) << "resource " << id << " moved needlessly";
      to[id] = from[id];
    }
  }
};

TEST(StaleCopyTracker, RandomFramesSeeWhatSharedMemoryWouldHold) {
  constexpr std::size_t count = 4;
  std::mt19937 random(1);
  const auto any = [&] { return random() % count; };
  for (int trial = 0; trial < 200; ++trial) {
    Plan plan;
    for (std::size_t i = 0; i < count; ++i) {
      plan.add(Resource{"", Kind::image, rgba8, {1, 1}, Role::state});
      plan.add(Kernel{.pass = {.bindings = {{"", any(), static_cast<Use>(random() % 3)}}}});
      plan.add(Drawing{.pass = {.bindings = {{"", any()}}}, .target = any(), .clear = any() < 2});
    }
    const ResourceLocations locations(plan, MemorySide::cuda);
    StaleCopyTracker tracker(plan, locations);
    Model model{std::vector<std::size_t>(count)};
    bool ended = true;
    for (int step = 0; step < 10; ++step) {
      Frame frame(plan, {});
      for (std::size_t count_before = any(); count_before > 0; --count_before) frame.draw(any(), 3);
      for (std::size_t dispatches = 1 + any(); dispatches > 0; --dispatches)
        frame.dispatch(any(), {});
      for (std::size_t count_after = any(); count_after > 0; --count_after) frame.draw(any(), 3);
      frame.position = {.first = std::exchange(ended, any() != 0)};
      frame.position.last = ended;

      const StaleCopyTracker::Moves moves = tracker.moves_for(frame);
      Model::copy(moves.before_draws, model.cuda, model.graphics);
      model.draw(plan, frame.before);
      Model::copy(moves.before_kernels, model.graphics, model.cuda);
      for (const Dispatch& dispatch : frame.dispatches)
        model.touch(model.cuda, plan.kernels[dispatch.kernel].pass.bindings.front());
      Model::copy(moves.after_kernels, model.cuda, model.graphics);
      model.draw(plan, frame.after);
      if (ended) model.touch(model.graphics, {"", plan.display});
      ASSERT_FALSE(HasFailure()) << "trial " << trial << ", step " << step;
    }
  }
}

TEST(Parts, AreWholeRowsOrSlices) {
  Plan plan;
  const std::array ids{plan.add(Resource{"buffer", Kind::buffer, r32f, {30}}),
                       plan.add(Resource{"image", Kind::image, rgba8, {3, 10}}),
                       plan.add(Resource{"volume", Kind::image, r32f, {2, 5, 6}})};
  EXPECT_THAT(chunks_of(plan, ids, 100),
              testing::ElementsAre(Chunk{0, 0, 100}, Chunk{0, 100, 20}, Chunk{1, 0, 80},
                                   Chunk{1, 80, 40}, Chunk{2, 0, 120}, Chunk{2, 120, 120}));
  const Box rows = box_of(plan.resources[1], 80, 40);
  EXPECT_EQ(std::tuple(rows.y, rows.z, rows.size), std::tuple(2U, 0U, Size3{10, 1, 1}));
  const Box slices = box_of(plan.resources[2], 120, 120);
  EXPECT_EQ(std::tuple(slices.y, slices.z, slices.size), std::tuple(0U, 1U, Size3{6, 5, 1}));
}

}  // namespace
}  // namespace app
