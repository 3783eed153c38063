#include <GLFW/glfw3.h>

#include "program/window.hpp"
#include "ui/panels/controls.hpp"
#include "ui/window/windows.hpp"

namespace app {
namespace {

using testing::HasSubstr;

TEST_F(Window, DoctorPanelCopiesItsReport) {
  pause();
  ASSERT_NO_FATAL_FAILURE(enlarge());
  const char key = ui::views.at(static_cast<std::size_t>(ui::View::doctor)).key;
  press({static_cast<char>(std::tolower(key))});
  ASSERT_NO_FATAL_FAILURE(wait_for_title("galaxy on gl-glsl - Doctor"));

  ASSERT_EQ(setenv("DISPLAY", environment.at(2).substr(environment.at(2).find('=') + 1).c_str(), 1),
            0);
  ASSERT_EQ(unsetenv("WAYLAND_DISPLAY"), 0);
  const ui::Glfw reader;
  const char* copied = nullptr;
  ASSERT_TRUE(eventually([&] {
    click("Copy report");
    copied = glfwGetClipboardString(nullptr);
    return copied != nullptr;
  }));
  EXPECT_THAT(copied, testing::AllOf(HasSubstr("works on"), HasSubstr("OpenGL, window")));
  press("Escape");
  wait_for_title("galaxy on gl-glsl");
}

}  // namespace
}  // namespace app
