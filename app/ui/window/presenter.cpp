#include "ui/window/presenter.hpp"

#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

namespace app::ui {

Presenter::Presenter(Windows& windows, Api api) : windows_(windows), window_(windows.get(api)) {
  if (!ImGui_ImplGlfw_InitForOther(window_, true))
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

void Presenter::present(bool vsync) {
  ImGui::Render();
  WaylandSurface* wayland = windows_.wayland();
  if (wayland == nullptr) {
    draw_and_present(vsync);
    return;
  }
  if (vsync) wayland->wait_for_frame_callback();
  wayland->request_frame_callback();
  if (!draw_and_present(false)) wayland->cancel_frame_callback();
  // The application sleeps only after a run of idle frames, and the last one must not wake it.
  if (is_idle()) wayland->discard_replies();
}

bool Presenter::is_idle() {
  std::size_t hash = 0;
  for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
    const std::string_view vertices(reinterpret_cast<const char*>(list->VtxBuffer.Data),
                                    static_cast<std::size_t>(list->VtxBuffer.size_in_bytes()));
    hash = 31 * hash + std::hash<std::string_view>{}(vertices);
  }
  const bool changed = std::exchange(panels_hash_, hash) != hash ||
                       !ImGui::GetCurrentContext()->InputEventsTrail.empty();
  unchanged_frames_ = changed ? 0 : unchanged_frames_ + 1;
  return unchanged_frames_ >= 4;
}

}  // namespace app::ui
