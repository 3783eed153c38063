#include "ui/window/display.hpp"

#include <GLFW/glfw3.h>

#include <format>

#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app::ui {

std::string Display::attach(Backend& backend) {
  presenter_.reset();
  const Backend::Graphics graphics = backend.graphics();
  const auto* vulkan = std::get_if<vulkan::Renderer*>(&graphics);
  if (vulkan != nullptr && swapchain_obstacle_.empty()) {
    try {
      presenter_ = make_vulkan_presenter(windows_, **vulkan);
    } catch (const Unavailable& error) {
      swapchain_obstacle_ = error.what();
    }
  }
  if (!presenter_) presenter_ = make_gl_presenter(windows_, devices_);
  windows_.show(presenter_->window());
  return vulkan != nullptr ? swapchain_obstacle_ : "";
}

void Display::show_title(const Configuration& running, View view) {
  const std::string files = join(running.scene->viewed_files, ", ",
                                 [](const auto& file) { return file.filename().string(); });
  std::string title =
      std::format("Tandem: {} on {}", files.empty() ? running.scene->name : to_valid_utf8(files),
                  running.backend_info->name);
  if (view != View::scene)
    title += std::format(" - {}", views.at(static_cast<std::size_t>(view)).name);
  if (title != glfwGetWindowTitle(presenter_->window()))
    glfwSetWindowTitle(presenter_->window(), title.c_str());
}

}  // namespace app::ui
