#include <gtest/gtest.h>

#include <random>

#include "backends/routes/routes.hpp"

namespace app {
namespace {

// Each resource is larger than the parts in which it moves, and no multiple of them.
TEST(Transfer, LargeResourcesComeBackAsTheyWereWritten) {
  Plan plan;
  plan.add(Resource{"buffer", Kind::buffer, r32f, {4'500'001}, Role::state});
  plan.add(Resource{"volume", Kind::image, rgba8, {151, 170, 173}, Role::state});
  plan.display = plan.add(Resource{"image", Kind::image, rgba8, {2111, 2053}, Role::state});
  Devices devices({.validate = true});
  std::mt19937 random(1);
  for (const char* name : {"gl-glsl", "vk-glsl"}) {
    const std::unique_ptr<Backend> backend = choose_route(name, devices).create(devices, plan, {});
    for (ResourceId id = 0; id < plan.resources.size(); ++id) {
      Array array(plan.resources[id].format.scalar, plan.resources[id].array_shape());
      EXPECT_TRUE(backend->read(id) == array) << "it starts as zeros";
      for (std::uint32_t& word : array.as<std::uint32_t>()) word = random();
      backend->write(id, array);
      EXPECT_TRUE(backend->read(id) == array) << plan.resources[id].name << " on " << name;
      std::vector<std::byte> parts;
      backend->read_in_parts(id, [&](std::span<const std::byte> part) {
        parts.insert(parts.end(), part.begin(), part.end());
      });
      EXPECT_TRUE(std::ranges::equal(parts, array.bytes))
          << plan.resources[id].name << " on " << name;
    }
  }
  EXPECT_EQ(devices.log().count(), 0);
}

}  // namespace
}  // namespace app
