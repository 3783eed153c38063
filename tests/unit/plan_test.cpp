#include <gmock/gmock.h>

#include <random>
#include <set>

#include "plan/locations.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Plan galaxy_plan(unsigned bodies, const DeviceTraits& device = {}, Extent viewport = {64, 64}) {
  const Scene& scene = built_in_scenes().front();
  Parameters parameters(scene.parameters, DeviceClass::discrete);
  parameters.set("bodies", bodies);
  return scene.plan({parameters, device, viewport, {}});
}

TEST(ResourceLocations, TheGalaxySharesOnlyItsBufferRenderTargetAndTexture) {
  const Plan plan = galaxy_plan(100);
  const ResourceLocations locations(plan, MemorySide::cuda, 3);
  EXPECT_EQ(join(locations.shared(), " ", [&](ResourceId id) { return plan.resources[id].name; }),
            "position light image");
  EXPECT_EQ(locations.slots(), 1) << "each step needs the picture of the one before";
  EXPECT_TRUE(ResourceLocations(plan, MemorySide::graphics).shared().empty());
}

TEST(ResourceLocations, WhatKernelsRewriteEachFrameGetsARing) {
  Plan plan;
  plan.display = plan.add(Resource{.kind = Kind::image, .role = Role::output});
  const ResourceId state = plan.add(Resource{.role = Role::state});
  plan.add(
      Kernel{.pass = {.bindings = {{"", state, Use::read_write}, {"", plan.display, Use::write}}}});
  const ResourceLocations locations(plan, MemorySide::cuda, 3);
  EXPECT_EQ(locations.copies(plan.display), 3);
  EXPECT_EQ(locations.location(state), Location::cuda);
}

TEST(Hazards, ABarrierComesExactlyWherePassesConflict) {
  std::mt19937 random(3);
  Plan plan;
  plan.resources.resize(6);
  Hazards hazards(plan);
  std::vector<ResourceUse> unordered;
  for (int pass = 0; pass < 2000; ++pass) {
    const ResourceId first = random() % 6;
    const auto use = [&] { return random() % 3 == 0 ? Use::write : Use::read; };
    const Dispatch dispatch{.uses = {{first, use()}, {(first + 1 + random() % 5) % 6, use()}}};
    bool conflict = false;
    for (const ResourceUse own : dispatch.uses) {
      for (const ResourceUse earlier : unordered) {
        conflict |= own.resource == earlier.resource &&
                    (own.use == Use::write || earlier.use == Use::write);
      }
    }
    ASSERT_EQ(hazards.barrier_before(dispatch), conflict ? Barrier::between_kernels : Barrier::none)
        << "pass " << pass;
    if (conflict) unordered.clear();
    std::ranges::copy(dispatch.uses, std::back_inserter(unordered));
  }
}

TEST(Hazards, ADrawWaitsForWritesThatOnlyKernelsHaveWaitedFor) {
  Plan plan;
  plan.resources.resize(3);
  Hazards hazards(plan);
  const Dispatch fill{.uses = {{0, Use::write}}};
  const Dispatch other{.uses = {{1, Use::read_write}}};
  EXPECT_EQ(hazards.barrier_before(fill), Barrier::none);
  EXPECT_EQ(hazards.barrier_before(other), Barrier::none);
  EXPECT_EQ(hazards.barrier_before(other), Barrier::between_kernels);
  EXPECT_EQ(hazards.barrier_before(Draw{.uses = {{0}}}, 2), Barrier::full);
  EXPECT_EQ(hazards.barrier_before(fill), Barrier::full);
}

TEST(Frame, ASplitGridCoversEveryBlockOnce) {
  std::mt19937 random(4);
  Plan plan;
  plan.add(Kernel{.body = "in the dialect"});
  const auto size = [&](unsigned most) {
    std::uniform_int_distribution<unsigned> side(1, most);
    return Size3{side(random), side(random), side(random)};
  };
  for (int trial = 0; trial < 100; ++trial) {
    const Size3 limit = size(5);
    const Size3 grid = size(9);
    Frame frame(plan, limit);
    frame.dispatch(0, grid);
    std::multiset<unsigned> blocks;
    for (const Dispatch& dispatch : frame.dispatches) {
      const Size3 part = dispatch.grid;
      const ArgumentWords& words = dispatch.arguments;
      ASSERT_TRUE(part.x <= limit.x && part.y <= limit.y && part.z <= limit.z);
      ASSERT_EQ((Size3{words[3], words[4], words[5]}), grid);
      for (unsigned i = 0; i < part.x * part.y * part.z; ++i) {
        blocks.insert(
            words[0] + i % part.x +
            grid.x * (words[1] + i / part.x % part.y + grid.y * (words[2] + i / part.x / part.y)));
      }
    }
    ASSERT_EQ(blocks.size(), grid.x * grid.y * grid.z);
    for (unsigned expected = 0; const unsigned block : blocks) ASSERT_EQ(block, expected++);
  }
}

TEST(Frame, RefusesWrongArgumentsAndASecondVisit) {
  Plan plan;
  plan.add(Kernel{.pass = {.arguments = {{"count", ArgumentType::u32}}}});
  plan.add(Drawing{});
  Frame frame(plan, {9, 9, 9});
  EXPECT_THROW(frame.dispatch(0, {}, {1.0F}), std::logic_error);
  EXPECT_THROW(frame.dispatch(0, {10}, {1U}), InputError) << "a native kernel cannot be split";
  frame.dispatch(0, {}, {1U});
  frame.draw(0, 3);
  EXPECT_THROW(frame.dispatch(0, {}, {1U}), std::logic_error);
}

TEST(Plan, OneThatCannotFitNamesTheLimit) {
  const DeviceTraits small{
      .max_buffer_bytes = 64 << 20, .max_image_side = 4096, .memory_bytes = 100 << 20};
  const auto refusal = [&](unsigned bodies, Extent viewport) {
    return [=] { require_fits(galaxy_plan(bodies, small, viewport), small); };
  };
  EXPECT_NO_THROW(refusal(1000, {64, 64})());
  EXPECT_THAT(refusal(5'000'000, {64, 64}), ThrowsMessage<InputError>(HasSubstr("64.0 MiB")));
  EXPECT_THAT(refusal(1000, {4097, 1}), ThrowsMessage<InputError>(HasSubstr("4096 pixels")));
  EXPECT_THAT(refusal(1000, {4096, 4096}), ThrowsMessage<InputError>(HasSubstr("100.0 MiB")));
}

TEST(Plan, TheGalaxysMemoryGrowsNoFasterThanItsBodies) {
  const DeviceTraits large{.warp_size = 32, .max_buffer_bytes = std::size_t{1} << 32};
  for (const unsigned bodies : {1000U, 65536U, 100003U, 1000000U, 1U << 24}) {
    std::size_t bytes = 0;
    for (const Resource& resource : galaxy_plan(bodies, large).resources) bytes += resource.bytes();
    EXPECT_LT(bytes, std::size_t{80} * bodies + (300 << 20)) << bodies;
  }
}

}  // namespace
}  // namespace app
