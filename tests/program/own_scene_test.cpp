#include <gmock/gmock.h>

#include "data/png.hpp"
#include "program/process.hpp"
#include "support/files.hpp"

namespace app {
namespace {

using testing::HasSubstr;

class OwnScene : public testing::Test {
 protected:
  Finished run(const Words& words) { return Process(tandem_command(words), folder.path()).wait(); }

  void copy_native_with(const std::string& file, const std::string& from, const std::string& to) {
    std::filesystem::copy(TANDEM_SOURCE "/tests/scenes/native", folder.path());
    std::string text = read_file(folder / file);
    folder.write(file, text.replace(text.find(from), from.size(), to));
  }

  ScratchFolder folder;
};

TEST_F(OwnScene, NewWritesNothingWhereAFileExists) {
  folder.write("shade.kernel", "mine");
  const Finished result = run({"new", "."});
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.err, HasSubstr("shade.kernel"));
  EXPECT_EQ(read_file(folder / "shade.kernel"), "mine");
  EXPECT_FALSE(exists(folder / "scene.toml"));
}

TEST_F(OwnScene, EachFrameOfASequenceIsThePictureAfterThatManySteps) {
  ASSERT_EQ(run({"new", "my pönd"}).code, 0);
  const auto render = [&](const char* steps, const char* output) {
    const Finished result = run(
        {"render", "--scene", "my pönd", "--size", "64x48", "--steps", steps, "--output", output});
    EXPECT_EQ(result.code, 0) << result.err;
  };
  render("3", "%03d.png");
  render("2", "two.png");
  EXPECT_EQ(read_png(folder / "002.png"), read_png(folder / "two.png"));
  EXPECT_NE(read_png(folder / "001.png"), read_png(folder / "003.png"));
  EXPECT_FALSE(exists(folder / "004.png"));
}

TEST_F(OwnScene, ABackendWithoutItsLanguageCannotRun) {
  copy_native_with("scene.toml", "glsl =", "#");
  const Finished result = run({"render", "--scene", ".", "--backend", "vk-glsl", "--steps", "1"});
  EXPECT_EQ(result.code, 3);
  EXPECT_THAT(result.err, HasSubstr("no GLSL source"));
}

TEST_F(OwnScene, VerifyFailsOnAnArgumentBlockThatDiffers) {
  copy_native_with("settle.cu", "float gain", "int gain");
  const Finished result = run({"verify", "--scene", "."});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.out, HasSubstr("the field 'gain'"));
}

TEST_F(OwnScene, TheUsersToolkitAddsHeadersButReplacesNone) {
  copy_native_with("settle.cu", "",
                   "#include <cuda_fp16.h>\n#include <extra.h>\nstatic_assert(extra == 7);\n");
  std::filesystem::create_directories(folder / "toolkit/include");
  folder.write("toolkit/include/extra.h", "constexpr int extra = 7;\n");
  folder.write("toolkit/include/cuda_fp16.h", "#error This header is of another version.\n");
  const Words environment{"CUDA_HOME=" + (folder / "toolkit").string()};
  const Finished result =
      Process(tandem_command({"verify", "--scene", "."}), folder.path(), environment).wait();
  EXPECT_EQ(result.code, 0) << result.out << result.err;
}

// Of the software drivers, only Vulkan has subgroups. On a GPU, the CUDA source is the unchanged
// one.
TEST_F(OwnScene, VerifyFailsWhereBackendsDisagree) {
  copy_native_with("settle.comp", "  imageStore",
                   "#if TANDEM_SUBGROUPS\nlevel[y * side + x] *= 1.001;\n#endif\nimageStore");
  const Finished result = run({"verify", "--scene", "."});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.out, testing::ContainsRegex("state 'level' [0-9.e-]+ EXCEEDS"));
}

}  // namespace
}  // namespace app
