#include "ui/session/session.hpp"

#include "program/window.hpp"

namespace app {
namespace {

using testing::HasSubstr;

TEST_F(Window, RemembersItsPlaceViewSceneAndBackend) {
  switch_to("vk-glsl");
  press("F2");
  press("p");
  wait_for_title("waves on vk-glsl - Passes");
  xdotool({"windowmove", window, "70", "50", "windowsize", window, "900", "600"});
  const Place before = place();
  quit();
  ASSERT_NO_FATAL_FAILURE(open({}, "waves on vk-glsl - Passes"));
  EXPECT_EQ(place(), before);

  quit();
  open({"--set", "bodies=64", "--backend", "gl-glsl"}, "galaxy on gl-glsl - Passes");
}

TEST_F(Window, OpensWhenWhatItRemembersIsGone) {
  quit();
  folder.write("tandem/settings.json",
               R"({"format_version": 1, "scene": "/no/such/folder", "backend": "metal",
      "view": "?", "window": {"x": -90000, "y": 2147483647, "width": 2000000000, "height": 500}})");
  ASSERT_NO_FATAL_FAILURE(open({}, "galaxy on gl-(cuda|glsl)"));
  EXPECT_THAT(program->err(), HasSubstr("/no/such/folder"));
  const Screenshot screen = read_screen(display);
  EXPECT_EQ(place(), (Place{0, screen.height - 500, screen.width, 500}));
}

class Settings : public testing::Test {
 protected:
  ScratchFolder folder;
  std::filesystem::path path = folder / "settings.json";
  ui::Settings changed{"fluid", "vk-cuda", "Split", false, {10, 20, 900, 600, true}};
};

TEST_F(Settings, Version1OpensWhole) {
  folder.write(
      "settings.json",
      "\xEF\xBB\xBF"
      R"({"format_version": 1, "scene": "fluid", "backend": "vk-cuda", "view": "Split", "vsync": false,
      "window": {"x": 10, "y": 20, "width": 900, "height": 600, "maximised": true}})");
  EXPECT_EQ(ui::SettingsFile(path).settings(), changed);
}

TEST_F(Settings, ADamagedFileIsKeptAside) {
  for (const char* text : {"", "[]", "\xff\xfe{", R"({"format_version": 1, "scene": "flu)",
                           R"({"format_version": 1, "scene": "fluid", "window": {"x": "left"}})"}) {
    folder.write("settings.json", text);
    ui::SettingsFile file(path);
    EXPECT_EQ(file.settings(), ui::Settings{}) << text;
    file.store(changed);
    EXPECT_EQ(ui::SettingsFile(path).settings(), changed);
    EXPECT_EQ(read_file(folder / "settings.json.damaged"), text);
    remove(folder / "settings.json.damaged");
  }
}

TEST_F(Settings, ALaterReleasesFileIsLeftAlone) {
  const std::string later = R"({"format_version": 2, "scene": ["fluid"]})";
  ui::SettingsFile(folder.write("settings.json", later)).store(changed);
  EXPECT_EQ(read_file(path), later);
}

TEST_F(Settings, InstancesThatShareTheFileNeverSeeItHalfWritten) {
  ui::SettingsFile(path).store(changed);
  const auto churn = [&](int x) {
    for (int y = 0; y < 100; ++y) {
      ui::SettingsFile file(path);
      EXPECT_EQ(file.settings().scene, "fluid");
      file.store({.scene = "fluid", .window = {x, y}});
    }
  };
  const std::jthread other(churn, 1);
  churn(2);
}

}  // namespace
}  // namespace app
