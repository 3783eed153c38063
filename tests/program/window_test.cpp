#include "program/window.hpp"

#include "tools/verify/arrays.hpp"

namespace app {
namespace {

TEST_F(Window, SwitchingKeepsStateCameraAndPlace) {
  pause();
  xdotool({"windowmove", window, "70", "50"});
  const Array front = screenshot();
  xdotool({"mousemove", "600", "300", "mousedown", "1", "sleep", "0.5", "mousemove", "680", "330",
           "sleep", "0.5", "mouseup", "1"});
  const Array turned = screenshot();
  EXPECT_NE(turned, front);
  const Place before = place();

  for (const auto& [backend, key] : keys) {
    ASSERT_NO_FATAL_FAILURE(switch_to(backend));
    const Array picture = screenshot();
    for (const Measure& measure : compare_pictures(picture, turned).measures)
      EXPECT_TRUE(measure.passes()) << backend << ' ' << measure.error;
    EXPECT_TRUE(eventually([&] { return on_screen(picture); })) << backend;
    EXPECT_EQ(place(), before) << backend;
  }
  switch_to("gl-glsl");
  EXPECT_EQ(screenshot(), turned);
}

TEST_F(Window, ResizesAndHidesOnEveryBackend) {
  std::size_t width = 301;
  for (const auto& [backend, key] : keys) {
    ASSERT_NO_FATAL_FAILURE(switch_to(backend));
    xdotool({"windowsize", window, "1", "1", "sleep", "0.3", "windowunmap", window, "sleep", "0.2",
             "windowmap", "--sync", window});
    for (int size = 350; size < 700; size += 50)
      xdotool({"windowsize", window, std::to_string(size), std::to_string(size)});
    width += 20;
    xdotool({"windowsize", window, std::to_string(width + sidebar_pixels),
             std::to_string(403 + status_pixels)});
    EXPECT_TRUE(eventually([&] { return screenshot().shape == ArrayShape{403, width, 4}; }))
        << backend;
  }
}

TEST_F(Window, ThePictureFillsTheWindowWhileThePanelIsHidden) {
  pause();
  const Place whole = place();
  click("Hide panel");
  point_at(300, 300);
  ASSERT_TRUE(
      eventually([&] { return screenshot().shape == ArrayShape{whole.height, whole.width, 4}; }));
  EXPECT_TRUE(eventually([&] { return on_screen(screenshot(), 0); }));
  point_at(40, 40);
  click("Show panel");
  EXPECT_TRUE(eventually([&] { return screenshot().shape == ArrayShape{480, 400, 4}; }));
  press("Tab");
  EXPECT_TRUE(eventually([&] { return screenshot().shape[1] == whole.width; }));
}

TEST_F(Window, TheRightButtonPansAndADoubleClickReturns) {
  pause();
  const Array start = screenshot();
  xdotool({"mousemove", "--window", window, "500", "200", "sleep", "0.3", "mousedown", "3", "sleep",
           "0.5", "mousemove_relative", "60", "20", "sleep", "0.5", "mouseup", "3"});
  EXPECT_TRUE(eventually([&] { return screenshot() != start; }));
  // A busy machine can see two single clicks, so the double click is repeated.
  EXPECT_TRUE(eventually([&] {
    xdotool({"click", "--repeat", "2", "--delay", "40", "1", "sleep", "0.5"});
    return screenshot() == start;
  }));
}

TEST_F(Window, ButtonsStepResetAndSwitch) {
  pause();
  click("Reset");
  const Array start = screenshot();
  click("Step");
  EXPECT_NE(screenshot(), start);
  click("Reset");
  EXPECT_EQ(screenshot(), start);
  click("backend");
  click("vk-glsl");
  wait_for_title("galaxy on vk-glsl");
}

}  // namespace
}  // namespace app
