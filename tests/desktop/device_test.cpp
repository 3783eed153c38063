#include <gtest/gtest.h>

#include "devices/gl/device.hpp"
#include "support/scratch_folder.hpp"
#include "tools/bench/benchmark.hpp"

namespace app {
namespace {

DeviceTraits device(const char* name, std::optional<tandem::Uuid> uuid, DeviceClass device_class) {
  return {.name = name, .uuid = uuid, .device_class = device_class};
}

TEST(SameDevice, ComparesUuidsAndNotNames) {
  using enum DeviceClass;
  const DeviceTraits card = device("AMD Radeon Graphics (radeonsi)", tandem::Uuid{1}, discrete);
  EXPECT_TRUE(same_device(card, device("AMD Radeon (RADV NAVI31)", tandem::Uuid{1}, discrete)));
  EXPECT_FALSE(same_device(card, device(card.name.c_str(), tandem::Uuid{2}, discrete)));
  EXPECT_TRUE(same_device(card, device("without a UUID", std::nullopt, discrete)));
  EXPECT_FALSE(same_device(card, device("llvmpipe", std::nullopt, software)));
  EXPECT_TRUE(same_device(device("llvmpipe", tandem::Uuid{1}, software),
                          device("lavapipe", tandem::Uuid{2}, software)));
}

TEST(SameGpu, AcceptsABaselineByUuidOrByName) {
  const BenchResults now{.gpu = "Arc A770 (DG2)", .uuid = "1"};
  EXPECT_TRUE(same_gpu(now, {.gpu = "Mesa Arc A770", .uuid = "1"}));
  EXPECT_TRUE(same_gpu(now, {.gpu = now.gpu, .uuid = "2"}));
  EXPECT_TRUE(same_gpu(now, {.gpu = now.gpu}));
  EXPECT_FALSE(same_gpu(now, {.gpu = "Arc A380", .uuid = "2"}));
  EXPECT_FALSE(same_gpu({.gpu = "Arc A770"}, {.gpu = "Arc A380"}));
}

TEST(SameGpu, ReadsBaselinesWithAndWithoutAUuid) {
  const ScratchFolder folder;
  std::string json = to_json({.gpu = "Arc A770", .uuid = "1"});
  EXPECT_EQ(read_results(folder.write("new.json", json)).uuid, "1");
  const std::string_view field = R"("uuid": "1",)";
  json.erase(json.find(field), field.size());
  EXPECT_EQ(read_results(folder.write("old.json", json)), BenchResults{.gpu = "Arc A770"});
}

TEST(HeadlessGl, HasRobustBufferAccess) {
  Devices devices({});
  devices.gl();
  GLint flags = 0;
  glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
  EXPECT_NE(flags & GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT, 0);
}

}  // namespace
}  // namespace app
