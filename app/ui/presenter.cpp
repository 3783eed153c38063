#include "ui/presenter.hpp"

#include <imgui_impl_glfw.h>

namespace app::ui {

Presenter::Presenter(GLFWwindow* window) : window_(window) {
  if (!ImGui_ImplGlfw_InitForOther(window, true))
    throw std::runtime_error("Dear ImGui cannot attach to the window");
}

Presenter::~Presenter() {
  ImGui_ImplGlfw_Shutdown();
  // The key or button that caused a switch is released over the next window.
  ImGuiIO& io = ImGui::GetIO();
  io.ClearEventsQueue();
  io.ClearInputKeys();
  io.ClearInputMouse();
}

void Presenter::begin_frame(bool resized) {
  begin_renderer_frame();
  // Input comes by callbacks. This only asks the display for the window's state and sets the
  // cursor, in three round trips that can take as long as the rest of the frame.
  const Clock::time_point now = Clock::now();
  if (resized || now - display_asked_ > std::chrono::milliseconds(50)) {
    ImGui_ImplGlfw_NewFrame();
    display_asked_ = now;
  }
  ImGui::GetIO().DeltaTime =
      std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count();
  ImGui::NewFrame();
}

}  // namespace app::ui
