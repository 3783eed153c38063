#include <gmock/gmock.h>

#include "program/process.hpp"

namespace app {
namespace {

using testing::HasSubstr;

/// The middle one of three passes stores far outside its buffer, from the sixth step on.
class FaultingKernel : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("TANDEM_TEST_FAULTS") == nullptr)
      GTEST_SKIP() << "a real fault can stall the GPU for other programs; set TANDEM_TEST_FAULTS=1";
    folder.write("scene.toml", R"(format = 1
      summary = "Faults"
      buffers.level = { type = "float", size = [64] }
      images.picture = { type = "rgba8", size = [64, 64] }
      draw.image = "picture"
      passes = [
        { name = "rise", kernel = "rise.kernel", threads = "level", block = [64], update = ["level"] },
        { name = "stray", kernel = "stray.kernel", threads = "level", block = [64], update = ["level"], arguments = ["frame"] },
        { name = "paint", kernel = "paint.kernel", threads = "picture", write = ["picture"] }])");
    folder.write("rise.kernel", "KERNEL { level[global_index().x] += 1.0f; }");
    folder.write("stray.kernel", "KERNEL { level[frame < 5 ? 0 : 100000000 * frame] = 1.0f; }");
    folder.write("paint.kernel",
                 "KERNEL { store_pixel(picture, 0, 0, vec4(1.0f, 1.0f, 1.0f, 1.0f)); }");
  }

  Finished render(const std::string& backend, const std::string& steps) {
    return Process(tandem_command({"render", "--scene", "./", "--backend", backend, "--steps",
                                   steps, "--output", "picture.png"}),
                   folder.path())
        .wait();
  }

  ScratchFolder folder;
};

class OnBackend : public FaultingKernel, public testing::WithParamInterface<const char*> {};

TEST_P(OnBackend, ThePassIsNamedAndNothingIsWritten) {
  const Finished result = render(GetParam(), "20");
  if (result.code == 3) GTEST_SKIP() << result.err;
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("in pass 'stray'"));
  EXPECT_FALSE(exists(folder / "picture.png"));
}

INSTANTIATE_TEST_SUITE_P(FaultingKernel, OnBackend,
                         testing::Values("gl-cuda", "vk-cuda", "gl-cuda-ext", "gl-cuda-copy"));

TEST_F(FaultingKernel, AutoStartsOverOnGlsl) {
  const Finished result = render("auto", "20");
  ASSERT_EQ(result.code, 0) << result.err;
  if (result.err.find("not gl-cuda:") != std::string::npos)
    GTEST_SKIP() << "only CUDA faults: " << result.err;
  EXPECT_THAT(result.err, testing::ContainsRegex("in pass 'stray'.*using gl-glsl"));
  EXPECT_TRUE(exists(folder / "picture.png"));
}

}  // namespace
}  // namespace app
