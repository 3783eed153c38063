#include "ui/window/desktop.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {

std::unique_ptr<Presenter> Desktop::make_presenter(Backend& backend, Devices& devices) {
  std::unique_ptr<Presenter> presenter;
  const Backend::Graphics graphics = backend.graphics();
  const auto* vulkan = std::get_if<vulkan::Renderer*>(&graphics);
  if (vulkan != nullptr && swapchain_obstacle_.empty()) {
    try {
      presenter = make_window_presenter(*this, windows_, **vulkan);
    } catch (const Unavailable& error) {
      swapchain_obstacle_ = error.what();
    }
  }
  if (!presenter) presenter = make_window_presenter(*this, windows_, devices.window_gl());
  windows_.show(window_);
  return presenter;
}

void Desktop::poll_events() { glfwPollEvents(); }

void Desktop::wait_for_events(std::optional<Clock::time_point> deadline) {
  if (deadline) {
    const std::chrono::duration<double> left = *deadline - Clock::now();
    glfwWaitEventsTimeout(std::max(left.count(), 0.0));
  } else {
    glfwWaitEvents();
  }
}

bool Desktop::close_requested() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

float Desktop::content_scale() const { return ImGui_ImplGlfw_GetContentScaleForWindow(window_); }

void Desktop::set_title(const std::string& title) {
  if (title != glfwGetWindowTitle(window_)) glfwSetWindowTitle(window_, title.c_str());
}

void Desktop::resize(Extent size) {
  const auto scaled = [scale = content_scale()](unsigned side) {
    return static_cast<int>(static_cast<float>(side) * scale);
  };
  glfwSetWindowSize(window_, scaled(size.width), scaled(size.height));
}

std::string Desktop::save(const std::string& stem, const std::string& extension,
                          std::string contents) {
  const std::string path = unused_path(stem, extension);
  write_file(path, [&](std::ostream& file) { file << contents; });
  return "Saved " + path;
}

void Desktop::connect_imgui(Api api) {
  window_ = windows_.get(api);
  display_asked_ = {};
  unchanged_frames_ = 0;
  if (!ImGui_ImplGlfw_InitForOther(window_, true))
    throw std::runtime_error("Dear ImGui cannot attach to the window");
}

void Desktop::disconnect_imgui() { ImGui_ImplGlfw_Shutdown(); }

void Desktop::begin_frame() {
  // Input comes by callbacks. This only asks the display for the window's state and sets the
  // cursor, in three round trips that can take as long as the rest of the frame.
  const Clock::time_point now = Clock::now();
  if (windows_.take_resized() || now - display_asked_ > std::chrono::milliseconds(50)) {
    ImGui_ImplGlfw_NewFrame();
    display_asked_ = now;
  }
}

void Desktop::present(bool vsync, const std::function<bool(bool)>& draw) {
  WaylandSurface* wayland = windows_.wayland();
  if (wayland == nullptr) {
    draw(vsync);
    return;
  }
  if (vsync) wayland->wait_for_frame_callback();
  wayland->request_frame_callback();
  if (!draw(false)) wayland->cancel_frame_callback();
  // The application sleeps only after a run of idle frames, and the last one must not wake it.
  if (is_idle()) wayland->discard_replies();
}

bool Desktop::is_idle() {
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
