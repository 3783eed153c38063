#include "ui/window/display.hpp"

#include <format>

#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app::ui {

std::string Display::attach(Backend& backend) {
  presenter_.reset();
  presenter_ = platform_.make_presenter(backend, devices_);
  return std::holds_alternative<vulkan::Renderer*>(backend.graphics())
             ? platform_.swapchain_obstacle()
             : "";
}

void Display::show_title(const Configuration& running, View view) {
  const std::string files = join(running.scene->viewed_files, ", ",
                                 [](const auto& file) { return file.filename().string(); });
  std::string title =
      std::format("Tandem: {} on {}", files.empty() ? running.scene->name : to_valid_utf8(files),
                  running.backend_info->name);
  if (view != View::scene)
    title += std::format(" - {}", views.at(static_cast<std::size_t>(view)).name);
  platform_.set_title(title);
}

}  // namespace app::ui
