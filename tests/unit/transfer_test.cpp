// Each resource is larger than the parts in which it moves, and no multiple of them. A CUDA backend
// shares the one that is drawn with graphics, and keeps the others in CUDA's own memory.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "support/on_backend.hpp"

namespace app {
namespace {

class Transfer : public OnEachBackend {
 protected:
  void expect_round_trips(const std::string& description, const std::vector<std::string>& names) {
    folder.write("scene.toml", "format = 1\n" + description);
    folder.write("k.kernel", "KERNEL {}");
    const Scene scene = open(folder.path());
    Simulation simulation = start(scene);
    Backend& backend = simulation.backend();
    std::mt19937 random(1);
    for (const std::string& name : names) {
      SCOPED_TRACE(name);
      const ResourceId id = simulation.find_dumpable(name);
      const Resource& resource = simulation.plan().resources[id];
      Array array(resource.format.scalar, resource.array_shape());
      EXPECT_TRUE(backend.read(id) == array) << "it starts as zeros";
      for (std::uint32_t& word : array.as<std::uint32_t>()) word = random();
      backend.write(id, array);
      EXPECT_TRUE(backend.read(id) == array);
      std::vector<std::byte> parts;
      backend.read_in_parts(id, [&](std::span<const std::byte> part) {
        parts.insert(parts.end(), part.begin(), part.end());
      });
      EXPECT_TRUE(std::ranges::equal(parts, array.bytes));
    }
  }
};

TEST_P(Transfer, LargeResourcesComeBackAsTheyWereWritten) {
  expect_round_trips(R"(
buffers.values = { type = "float", size = 4500001 }
images.voxels = { type = "rgba8", size = [173, 170, 151] }
images.picture = { type = "rgba8", size = [2053, 2111] }
draw.image = "picture"
passes = [{ name = "k", kernel = "k.kernel", threads = 1, write = ["values", "voxels", "picture"] }]
)",
                     {"values", "voxels", "picture"});
}

TEST_P(Transfer, ALargeDrawnBufferComesBackAsItWasWritten) {
  expect_round_trips(R"(
buffers.places = { type = "vec4", size = 1125001 }
draw.points = "places"
passes = [{ name = "k", kernel = "k.kernel", threads = 1, write = "places" }]
)",
                     {"places"});
}

INSTANTIATE_TEST_SUITE_P(On, Transfer, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app
