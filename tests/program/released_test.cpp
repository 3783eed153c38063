// What version 0.1.0 wrote still opens, and the commands of its manual still work. The files in
// tests/released are that version's own, and must not be changed.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "data/png.hpp"
#include "program/process.hpp"
#include "support/files.hpp"

namespace app {
namespace {

using testing::HasSubstr;

class Released : public testing::Test {
 protected:
  /// Runs a line of the manual, which must succeed.
  Finished run(const std::string& line) {
    std::istringstream stream(line);
    Words words{std::istream_iterator<std::string>(stream), {}};
    Finished result = Process(tandem_command(words), folder.path()).wait();
    EXPECT_EQ(result.code, 0) << line << '\n' << result.out << result.err;
    return result;
  }

  void copy_scene(const std::string& name, const std::string& as) {
    copy(std::filesystem::path(TANDEM_SOURCE "/tests/released/scenes") / name, folder / as);
  }

  ScratchFolder folder;
};

TEST_F(Released, ItsScenesOpenInBothLanguagesAndDraw) {
  for (const auto& [name, settings] :
       std::map<std::string, std::string>{{"flock", "--size 64x48 --set birds=512"},
                                          {"native", ""},
                                          {"nebula", "--size 64x48 --set size=32 --set samples=24"},
                                          {"reaction-diffusion", "--size 64x48 --set speed=2"}}) {
    copy_scene(name, name);
    const Finished result = run(
        std::format("render --scene {}/scene.toml {} --steps 2 --output a.png", name, settings));
    EXPECT_THAT(result.err, testing::Not(HasSubstr("error")));
    const Array picture = read_png(folder / "a.png");
    const std::span pixels = picture.as<std::uint32_t>();
    EXPECT_NE(std::ranges::min(pixels), std::ranges::max(pixels)) << name;
  }
}

// The sizes and the numbers of steps are smaller than the manual's, here and below.
TEST_F(Released, ItsTutorialWorks) {
  copy_scene("starter", "pond");
  run("verify --scene pond --junit pond.xml");
  create_directory(folder / "frames");
  run("render --scene pond --set speed=8 --size 64x48 --steps 3 --output frames/%04d.png");
  EXPECT_TRUE(exists(folder / "frames/0003.png"));
}

TEST_F(Released, ItsCommandsWork) {
  run("render --set bodies=100 --steps 2 --size 96x54 --output photo.png --frames-in-flight 3 "
      "--math precise --dump position=bodies.npy --dump light=light.npy --dump image=image.png");
  run("render --load position=bodies.npy --set softening=0.01 --steps 10 --size 64x64 "
      "--dump velocity=after.npy");
  EXPECT_THAT(read_file(folder / "after.npy"), HasSubstr("(100, 4)"));
  run("render --scene lens --load source=photo.png --set radius=2 --steps 1 --output soft.png");
  EXPECT_EQ(read_png(folder / "soft.png").shape, (ArrayShape{54, 96, 4}));
  run("render --scene fluid --set size=64 --size 64x64 --steps 2 --output fluid.png "
      "--dump velocity=v.npy --dump dye=dye.npy --dump image=image.png");
  run("render --scene fractal --size 32x32 --steps 0 --dump result=r.png --dump escape=e.npy");
  EXPECT_FALSE(
      nlohmann::json::parse(run("threads --grid 2,2 --block 12,7 --backend vk-glsl --json").out)
          .empty());
}

TEST_F(Released, ItsBaselinesAreComparedWithNewRuns) {
  // The settings are in that version's words. The times are so long that no run is slower.
  const std::string galaxy = "bench --scene galaxy --set bodies=64 --size 64x64 --backend vk-glsl";
  auto baseline = nlohmann::json::parse(read_file(TANDEM_SOURCE "/tests/baselines/format-1.json"));
  baseline["gpu"] = nlohmann::json::parse(run(galaxy + " --json").out).at("gpu");
  baseline["scenes"][0].merge_patch(
      {{"scene", "galaxy"},
       {"settings",
        "64x64, 2 in flight, fast math, bodies=64, dt=0.005, softening=0.06, seed=1, exposure=1, "
        "bloom=0.5"},
       {"pace", {{"frame_us", 1e9}}},
       {"kernel_us", 1e9}});
  folder.write("before.json", baseline.dump());
  run(galaxy + " --baseline before.json");
}

}  // namespace
}  // namespace app
