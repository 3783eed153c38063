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

void Presenter::begin_frame() {
  begin_renderer_frame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

}  // namespace app::ui
