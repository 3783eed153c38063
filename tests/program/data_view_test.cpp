// The Data view, the kinds of parameters and the examples, in the real window.

#include "program/window.hpp"

namespace app {
namespace {

constexpr const char* counting_scene = R"(format = 1
[parameters]
amount = { choices = ["one", "ten"], default = "one" }
negate = { default = false }
[buffers]
level = { type = "int", size = [3, 3] }
[images]
canvas = { type = "r32f", size = [2, 2] }
[[passes]]
name = "fill"
kernel = "fill.kernel"
threads = 9
write = "level"
arguments = ["amount", "negate"]
[draw]
image = "canvas"
)";

class DataWindow : public Window {
 protected:
  void SetUp() override {
    ASSERT_NO_FATAL_FAILURE(start_display());
    if (IsSkipped()) return;
    create_directory(folder / "flock");
    folder.write("flock/scene.toml", counting_scene);
    folder.write("flock/fill.kernel", R"(KERNEL { int i = int(global_index().x);
      if (i < 9) level[i] = (negate ? -1 : 1) * (2000000000 + i * (amount == amount_ten ? 10 : 1)); })");
    // The folder hides the example of the same name.
    open({"--scene", "flock", "--backend", "gl-glsl", "--size", "950x690"}, "flock on gl-glsl");
  }

  /// The window names the text under its picture as it does a control.
  void expect_control(const std::string& name) {
    const auto shown = [&] { return nlohmann::json::parse(read_file(folder / "controls.json")); };
    EXPECT_TRUE(eventually([&] { return shown().contains(name); })) << name << '\n' << shown();
  }
};

TEST_F(DataWindow, ReadsExactValuesThatFollowTheParameters) {
  press("i");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("flock on gl-glsl - Data"));
  click("data picture");
  expect_control("level[1, 1] = 2000000004");
  expect_control("plotted level[1, 1]");

  click("amount");
  click("ten");
  click("negate");
  press(keys.at("vk-glsl"));
  ASSERT_NO_FATAL_FAILURE(wait_for_title("flock on vk-glsl - Data"));
  point_at("data picture");
  expect_control("level[1, 1] = -2000000040");

  press("n");
  click("Table");
  point_at("first cell");
  expect_control("level[0, 0] = -2000000000");
  click("canvas");
  point_at("first cell");
  expect_control("canvas[0, 0] = 0");

  click("example");
  click("reaction-diffusion");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("reaction-diffusion on vk-glsl - Data"));
  expect_control("cells.g");
}

}  // namespace
}  // namespace app
