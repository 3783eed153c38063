#include "program/window.hpp"
#include "support/sample_files.hpp"

namespace app {
namespace {

using namespace samples;
using testing::HasSubstr;

/// Returns an image of one color.
std::string flat_image(std::uint8_t red, std::uint8_t green) {
  std::string pixels;
  for (int i = 0; i < 25; ++i) pixels += bytes_of<std::uint8_t>({red, green, 0});
  return npy("'|u1'", "False", "(5, 5, 3)", pixels);
}

/// Returns the red and green at a share of the picture's width, halfway down.
std::pair<double, double> color_at(const Array& picture, double across) {
  const auto column = static_cast<std::size_t>(across * static_cast<double>(picture.shape[1]));
  const std::size_t pixel = picture.shape[0] / 2 * picture.shape[1] + column;
  return {picture.at(4 * pixel), picture.at(4 * pixel + 1)};
}

TEST(ViewCommand, SavesFilesSideBySideWithNoDisplay) {
  const ScratchFolder folder;
  const auto view = [&](Words arguments) {
    arguments.insert(arguments.begin(), "view");
    return Process(tandem_command(arguments), folder.path(),
                   {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"})
        .wait();
  };
  folder.write("red.png", flat_image(200, 0));
  folder.write("square", ply("binary_big_endian", {{0, 1, 2, 3}}));
  const Finished saved =
      view({"red.png", "square", "--size", "400x200", "--output", "out.png", "--validate"});
  ASSERT_EQ(saved.code, 0) << saved.err;
  EXPECT_THAT(saved.err, HasSubstr("red.png: an RGB image, (5, 5, 3) uint8"));
  const Array picture = read_png(folder / "out.png");
  ASSERT_EQ(picture.shape, (ArrayShape{200, 400, 4}));
  EXPECT_EQ(color_at(picture, 0.25), std::pair(200.0, 0.0));
  EXPECT_GT(color_at(picture, 0.75).first, color_at(picture, 0.75).second + 30);

  folder.write("cut.npy", flat_image(1, 2).substr(0, 100));
  for (const auto& [arguments, cause] :
       std::map<Words, std::string>{{{"cut.npy"}, "truncated"},
                                    {{"absent.npy"}, "No such file"},
                                    {{"square", "--as", "volume"}, "only as points or as a mesh"},
                                    {{"red.png", "--output", "red.png"}, "would replace"},
                                    {{"red.png", "--output", "a.mp4"}, "one picture"}}) {
    const Finished refused = view(arguments);
    EXPECT_EQ(refused.code, 2) << cause;
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
}

class ViewWindow : public Window {
 protected:
  void SetUp() override { ASSERT_NO_FATAL_FAILURE(start_display()); }

  /// Returns the green in the middle of the picture.
  int green() { return greens({sidebar_pixels + 200, 240, 1, 1}).front(); }
};

TEST_F(ViewWindow, FollowsItsFileAndKeepsTheLastGoodPicture) {
  folder.write("a.npy", flat_image(0, 100));
  ASSERT_NO_FATAL_FAILURE(
      open({"view", "a.npy", "--backend", "gl-glsl", "--size", "400x480"}, "a.npy on gl-glsl"));
  EXPECT_TRUE(eventually([&] { return green() == 100; })) << program->err();
  folder.write("a.npy", flat_image(0, 200).substr(0, 100));
  expect_message("truncated");
  EXPECT_EQ(green(), 100);
  folder.write("a.npy", flat_image(0, 200));
  EXPECT_TRUE(eventually([&] { return green() == 200; })) << program->err();
}

TEST_F(Window, OpenShowsFilesAndScenes) {
  pause();
  ASSERT_NO_FATAL_FAILURE(enlarge());
  create_directory(folder / "data");
  folder.write("data/50% ##a.npy", flat_image(0, 100));
  click("Open...");
  click("data");
  click("Open");
  click("50% ");
  click("Open");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("50% ##a.npy on gl-glsl"));
  EXPECT_TRUE(eventually([&] { return greens({800, 360, 1, 1}).front() == 100; }));

  press("o");
  point_at("path");
  // The letters of a path are not keys of the window.
  xdotool({"type", TANDEM_SOURCE "/tests/scenes/native"});
  press("Return");
  wait_for_title("native on gl-glsl");
}

TEST_F(Window, ALoadedFileFixesItsSliderAndIsRemembered) {
  pause();
  ASSERT_NO_FATAL_FAILURE(enlarge());
  folder.write("position.npy",
               npy("'<f4'", "False", "(2, 4)", bytes_of<float>({-1, 0, 0, 1, 1, 0, 0, 1})));
  press("o");
  click("position.npy");
  click("Load into scene");
  point_at("Unload");
  const Array loaded = screenshot();
  click("bodies");
  EXPECT_EQ(screenshot(), loaded);
  EXPECT_THAT(program->err(), testing::Not(HasSubstr("has shape")));

  quit();
  ASSERT_NO_FATAL_FAILURE(open({}, "galaxy on gl-glsl"));
  expect_message("position.npy' as position, as last time");
  click("Unload");
  const auto settings = folder / "tandem/settings.json";
  EXPECT_TRUE(eventually([&] { return read_file(settings).find(".npy") == std::string::npos; }));
}

}  // namespace
}  // namespace app
