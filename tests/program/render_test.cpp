// The options of `render` that choose steps and views, and its videos.

#include <gmock/gmock.h>

#include <cmath>
#include <csignal>
#include <format>

#include "data/npy.hpp"
#include "data/png.hpp"
#include "program/process.hpp"
#include "support/files.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

class Render : public testing::Test {
 protected:
  /// The picture has 5x3 pixels, and its red is the number of steps. The other resources hold
  /// values that a careless dump or load would change.
  Render() {
    for (const char* name : {"scene", "bin", "out"}) fs::create_directory(folder / name);
    folder.write("scene/scene.toml", scene + "[camera]\n");
    folder.write("scene/work.kernel", R"(KERNEL {
  int x = int(global_index().x);
  int y = int(global_index().y);
  store_pixel(picture, x, y, vec4(float(frame + 1) / 255.0f, 0.0f, 0.0f, 1.0f));
  store_pixel(halves, x, y, load_pixel(halves, x, y) * -0.9f + vec4(1e-6f, time, 3e3f, float(x)));
  store_pixel(levels, x, y, load_pixel(levels, x, y) * 0.9f + vec4(0.01f * float(x + frame % 5)));
  if (local_index() == 0u) hash[0] = hash[0] * 2654435761u + uint(frame);
})");
    folder.write("scene/begin.kernel", "KERNEL { hash[0] = uint(1e6f * (camera_x + 9.0f)); }");
  }

  /// In `script`, `tandem` runs the render command, and `render` runs it on the scene above.
  Finished shell(const std::string& script) {
    const std::string functions = R"(set -e; PATH="$PWD/bin:$PATH"; )"
                                  R"(tandem() { "$0" render "$@"; }; )"
                                  R"(render() { tandem --scene scene "$@"; }; )";
    return Process({"bash", "-c", functions + script, TANDEM_PROGRAM}, folder.path()).wait();
  }

  void expect_exit(int code, const std::string& script, const std::string& message = "") {
    const Finished result = shell(script);
    EXPECT_EQ(result.code, code) << script << '\n' << result.out << result.err;
    EXPECT_THAT(result.err, HasSubstr(message)) << script;
  }

  /// In `script`, $file is the file that ffmpeg is told to write.
  void stub_ffmpeg(const std::string& script) {
    fs::permissions(folder.write("bin/ffmpeg", "#!/bin/bash\nfile=${!#}\n" + script),
                    fs::perms::owner_all);
  }

  [[nodiscard]] Words files_out() const {
    Words names;
    for (const auto& entry : fs::directory_iterator(folder / "out"))
      names.push_back(entry.path().filename());
    return names;
  }

  void expect_continuation(const std::string& options, const Words& state) {
    const auto each = [&](const char* option, const char* prefix) {
      std::string words;
      for (const std::string& name : state)
        words += std::format(" {0} {1}={2}-{1}.npy", option, name, prefix);
      return words;
    };
    expect_exit(0, std::format(R"(
      tandem {0} --steps 10 --output whole-picture.png {1}
      tandem {0} --steps 5 {2}
      tandem {0} --first-step 5 --steps 5 --output parts-picture.png {3} {4}
      for file in whole-*; do cmp "$file" "parts-${{file#whole-}}"; done
      rm whole-*)",
                               options, each("--dump", "whole"), each("--dump", "half"),
                               each("--load", "half"), each("--dump", "parts")));
  }

  const std::string scene = R"(format = 1
buffers.hash = { type = "uint", size = 1 }
images.picture = { type = "rgba8", size = [5, 3] }
images.halves = { type = "rgba16f", size = [5, 3] }
images.levels = { type = "rgba8", size = [5, 3] }
draw.image = "picture"
[[passes]]
name = "begin"
when = "start"
kernel = "begin.kernel"
threads = [1]
block = [1]
write = "hash"
arguments = "camera_x"
[[passes]]
name = "work"
kernel = "work.kernel"
threads = [5, 3]
block = [5, 3]
update = ["hash", "halves", "levels"]
write = "picture"
arguments = ["frame", "time"]
)";
  ScratchFolder folder;
  const std::string endless = "render --steps 1000000000000 ";
};

TEST_F(Render, EveryKeepsTheMultiplesOfItsNumber) {
  expect_exit(0,
              "render --first-step 4 --steps 7 --every 3 --output out/%d.png "
              "--dump halves=out/%02d.npy --dump picture=out/last.png; "
              "render --first-step 4 --steps 5 --dump halves=nine.npy; cmp nine.npy out/09.npy");
  EXPECT_THAT(files_out(), UnorderedElementsAre("6.png", "9.png", "06.npy", "09.npy", "last.png"));
  EXPECT_EQ(read_png(folder / "out/6.png").at(0), 6);
  EXPECT_EQ(read_png(folder / "out/9.png").at(0), 9);
  EXPECT_EQ(read_png(folder / "out/last.png").at(0), 11);
}

TEST_F(Render, OnlyTheFilesThatASequenceWritesCanClash) {
  expect_exit(0,
              "render --steps 2 --dump hash=h%d.npy; "
              "render --first-step 2 --steps 2 --load hash=h2.npy --dump hash=h%d.npy");
  expect_exit(2, "render --first-step 2 --steps 2 --load hash=h3.npy --dump hash=h%d.npy",
              "would replace 'h3.npy'");
  expect_exit(2,
              "render --first-step 5000 --steps 9 --every 2 --output %d --dump hash=500%d "
              "--dump levels=%04d",
              "would both write");
}

TEST_F(Render, RefusesStepOptionsThatMeanNothing) {
  expect_exit(2, "render --steps 4 --every 0 --output %d.png", "--every");
  expect_exit(2, "render --steps 4 --every 2 --output one.png", "--every needs");
  expect_exit(2, "render --steps 4 --every 5 --output %d.png", "would save nothing");
  expect_exit(2, "render --steps 4 --first-step -1", "--first-step");
}

TEST_F(Render, ContinuesHalvesBytesAndIntegersExactly) {
  expect_continuation("--scene scene", {"hash", "halves", "levels", "picture"});
}

TEST_F(Render, ContinuesTheBuiltInScenesExactly) {
  expect_continuation("--size 48x32 --set bodies=300", {"position", "velocity"});
  expect_continuation("--size 48x32 --scene fluid --set size=64", {"velocity", "dye"});
  expect_continuation("--size 48x32 --scene waves --set size=16", {"vertices"});
  expect_continuation("--size 48x32 --scene lens", {});
  expect_continuation("--size 48x32 --scene fractal", {});
}

TEST_F(Render, ContinuesTheExamplesExactly) {
  fs::create_directory_symlink(TANDEM_SOURCE "/assets", folder / "assets");
  const std::string options = "--size 48x32 --scene assets/";
  expect_continuation(options + "starter", {"water"});
  expect_continuation(options + "scenes/flock --set birds=50 --set tail=8",
                      {"position", "velocity", "history"});
  expect_continuation(options + "scenes/nebula --set size=8 --set samples=8", {"density"});
  expect_continuation(options + "scenes/reaction-diffusion --set width=40 --set height=30",
                      {"cells"});
}

TEST_F(Render, ALoadedGalaxyKeepsItsLooks) {
  expect_exit(0,
              "tandem --size 48x32 --steps 0 --set bodies=70000 --dump position=p --output a.png; "
              "tandem --size 48x32 --steps 0 --load position=p --output b.png; cmp a.png b.png");
}

TEST_F(Render, CameraEqualsTheOneInTheSceneFile) {
  expect_exit(0, "render --steps 0 --camera -0.5,0.25,3 --dump hash=option.npy");
  EXPECT_NEAR(read_npy(folder / "option.npy").at(0),
              1e6 * (9 + 3 * std::cos(0.25) * std::sin(-0.5)), 4);
  expect_exit(0, R"(
    waves() { tandem --scene waves --size 48x32 --steps 1 "$@"; }
    waves --output usual.png
    waves --camera 0.55,0.66,3.3 --output same.png
    waves --camera 2,0.66,3.3 --output turned.png
    cmp usual.png same.png && ! cmp usual.png turned.png)");
}

TEST_F(Render, RefusesCamerasThatCannotWork) {
  for (const char* view :
       {"1,1", "1,1,1,", "1,1,1,1", "a,1,1", "nan,1,1", "inf,1,1", "1,30,1", "1,1,0"})
    expect_exit(2, std::format("tandem --steps 0 --camera {}", view), "YAW,PITCH,DISTANCE");
  expect_exit(2, "tandem --scene fluid --steps 0 --camera 0,0,1", "fluid has no camera");
}

TEST_F(Render, RefusesASizeThatThePictureCannotHave) {
  expect_exit(2, endless + "--size 64x64 --output out/a.png", "the picture is 5x3");
  expect_exit(0, "render --steps 1 --size 5x3 --output a.png");
  expect_exit(0, "render --steps 1 --size 64x64 --dump hash=hash.npy");
  expect_exit(2, "tandem --scene lens --load source=a.png --size 9x9 --steps 1 --output out/b.png",
              "leave --size out");
  EXPECT_THAT(files_out(), testing::IsEmpty());
  folder.write("scene/scene.toml", scene + "[images.wide]\ntype = 'r32f'\nsize = 'viewport'\n");
  expect_exit(0, "render --steps 1 --size 9x7 --output a.png --dump wide=wide.npy", "is 5x3");
  EXPECT_EQ(read_npy(folder / "wide.npy").shape, (ArrayShape{7, 9}));
}

TEST_F(Render, AVideoGetsItsFramesInOrderWhateverItsName) {
  stub_ffmpeg(R"(echo "$@" >../arguments; cat >"$file")");
  expect_exit(0, "cd out; tandem --scene ../scene --steps 101 --every 2 '--output=-i http:$x.MP4'");
  EXPECT_THAT(read_file(folder / "arguments"),
              testing::AllOf(HasSubstr("5x3"), Not(HasSubstr("http"))));
  ASSERT_THAT(files_out(), UnorderedElementsAre("-i http:$x.MP4"));
  const std::string video = read_file(folder / "out" / files_out()[0]);
  constexpr std::size_t frame_bytes = 60;
  ASSERT_EQ(video.size(), 50 * frame_bytes);
  for (std::size_t frame = 0; frame < 50; ++frame)
    EXPECT_EQ(video[frame * frame_bytes], 2 * frame + 2);
}

TEST_F(Render, AVideoNeedsNeitherStdinNorStdout) {
  stub_ffmpeg(R"(head -c 60 >"$file")");
  expect_exit(0, "render --steps 1 --output v.mp4 <&- >&-");
  EXPECT_EQ(fs::file_size(folder / "v.mp4"), 60);
}

TEST_F(Render, AFailedOrInterruptedVideoChangesNoFile) {
  folder.write("out/v.mp4", "old");
  expect_exit(2, "PATH=$PWD/bin; " + endless + "--output out/v.mp4", "ffmpeg does not start");
  expect_exit(2, endless + "--output out/%d.mp4", "a video is one file");
  expect_exit(2, endless + "--dump hash=out/v.mp4", "not a colour image");
  for (const char* ending : {"exit 7", "exit 0", "kill -KILL $$"}) {
    stub_ffmpeg(std::format(R"(head -c 100 >"$file"; echo no encoder >&2; {})", ending));
    expect_exit(1, endless + "--output out/v.mp4", "no encoder");
  }
  stub_ffmpeg(R"(cat >"$file"; exit 7)");
  expect_exit(1, "render --steps 3 --output out/v.mp4", "ffmpeg ended with status 7");
  stub_ffmpeg("cat >/dev/null");
  expect_exit(1, "render --steps 3 --output out/v.mp4", "before the video was complete");
  stub_ffmpeg(R"(head -c 100 >"$file"; kill -TERM $PPID; cat >/dev/null)");
  expect_exit(128 + SIGTERM, endless + "--output out/v.mp4");
  EXPECT_THAT(files_out(), UnorderedElementsAre("v.mp4"));
  EXPECT_EQ(read_file(folder / "out/v.mp4"), "old");
}

TEST_F(Render, NamesAKernelFileThatHasNoKernel) {
  for (const char* text : {"", "__global__ void begin() {}", "// KERNEL { }"}) {
    folder.write("scene/begin.kernel", text);
    const Finished result = shell("render --steps 0");
    EXPECT_EQ(result.code, 2);
    EXPECT_THAT(result.err, HasSubstr("begin.kernel:1: the file has no KERNEL"));
    EXPECT_THAT(result.err, Not(HasSubstr("entry.")));
  }
}

}  // namespace
}  // namespace app
