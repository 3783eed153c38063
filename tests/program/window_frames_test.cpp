#include "program/window.hpp"

namespace app {
namespace {

/// A scene that counts its steps in a state image of the window's size. Screenshots take their name
/// from its folder.
class WindowFrames : public Window {
 protected:
  void SetUp() override {
    ASSERT_NO_FATAL_FAILURE(start_display());
    if (IsSkipped()) return;
    create_directory(folder / "galaxy");
    folder.write("galaxy/count.kernel", R"(KERNEL {
      int x = int(global_index().x), y = int(global_index().y);
      if (x >= steps_width || y >= steps_height) return;
      vec4 count = load_pixel(steps, x, y);
      for (int i = 0; i < 1000; ++i) count.y = sin(count.y + float(x));
      store_pixel(steps, x, y, vec4(count.x + 1.0f, count.y, 0.0f, 0.0f)); })");
    folder.write("galaxy/show.kernel", R"(KERNEL {
      int x = int(global_index().x), y = int(global_index().y);
      if (x >= steps_width || y >= steps_height) return;
      float count = load_pixel(steps, x, y).x;
      store_pixel(picture, x, y, vec4(min(count, 1.0f), fract(count / 16.0f), 0.0f, 1.0f)); })");
  }

  void open_with(const std::string& backend, int passes, int repeats) {
    std::string description = R"(format = 1
      [images]
      steps = { type = "rg32f", size = "viewport" }
      picture = { type = "rgba8", size = "viewport" }
      [draw]
      image = "picture"
      [[passes]]
      name = "show"
      when = "draw"
      kernel = "show.kernel"
      threads = "steps"
      read = ["steps"]
      write = ["picture"]
      arguments = ["steps_width", "steps_height"]
      )";
    for (int pass = 0; pass < passes; ++pass) {
      description += std::format(R"([[passes]]
        name = "count{}"
        kernel = "count.kernel"
        threads = {}
        update = ["steps"]
        repeat = {}
        arguments = ["steps_width", "steps_height"]
        )",
                                 pass, repeats == 1 ? "[32, 32]" : "\"steps\"", repeats);
    }
    folder.write("galaxy/scene.toml", description);
    open({"--scene", "./galaxy", "--backend", backend, "--size", "400x480"},
         "galaxy on " + backend);
  }
};

TEST_F(WindowFrames, NoPanelChangesAPausedScene) {
  ASSERT_NO_FATAL_FAILURE(open_with("gl-glsl", 1, 1));
  pause();
  const Array before = screenshot();
  ASSERT_EQ(before.at(0), 255);
  for (const auto& [key, name] : {std::pair{"p", "Passes"},
                                  {"c", "Split"},
                                  {"t", "Threads"},
                                  {"e", "Experiments"},
                                  {"b", "Benchmark"},
                                  {"h", "Doctor"}}) {
    press(key);
    ASSERT_NO_FATAL_FAILURE(wait_for_title(std::string("galaxy on gl-glsl - ") + name));
    xdotool({"sleep", "0.5"});
    EXPECT_TRUE(screenshot() == before) << name;
  }
  press("Escape");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("galaxy on gl-glsl"));
  ASSERT_NO_FATAL_FAILURE(enlarge());
  const Array larger = screenshot();
  EXPECT_EQ(larger.at(0), before.at(0));
  EXPECT_EQ(larger.at(1), before.at(1));
}

TEST_F(WindowFrames, ALongFrameCanBeCancelledOrLeft) {
  for (const auto& [backend, key] : keys) {
    // A frame takes ten seconds or more on any GPU.
    ASSERT_NO_FATAL_FAILURE(open_with(backend, 20, 10000));
    ASSERT_TRUE(eventually([&] {
      press("Escape");
      return program->err().find("cancelled at step 0") != std::string::npos;
    })) << backend
        << program->err();
    EXPECT_EQ(screenshot().at(0), 0) << backend;
    press("space");
    quit();
  }
  program.reset();
}

}  // namespace
}  // namespace app
