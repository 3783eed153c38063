#include "ui/window/presenter.hpp"

namespace app::ui {

Presenter::Presenter(Platform& platform, Api api) : platform_(platform) {
  platform_.connect_imgui(api);
}

Presenter::~Presenter() {
  platform_.disconnect_imgui();
  // The key or button that caused a switch is released over the next window.
  ImGuiIO& io = ImGui::GetIO();
  io.ClearEventsQueue();
  io.ClearInputKeys();
  io.ClearInputMouse();
}

void Presenter::begin_frame() {
  begin_renderer_frame();
  platform_.begin_frame();
  const auto now = Platform::Clock::now();
  ImGui::GetIO().DeltaTime =
      std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count();
  ImGui::NewFrame();
}

void Presenter::present(bool vsync) {
  ImGui::Render();
  platform_.present(vsync, [this](bool wait) { return draw_and_present(wait); });
}

}  // namespace app::ui
