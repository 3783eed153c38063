#include "commands/commands.hpp"
#include "support/files.hpp"
#include "ui/application.hpp"

namespace app {

int window_command(const SceneOptions& options) {
  const Scene& scene = *options.scenes().front();
  const ui::Glfw glfw;
  if (!glfw.has_display()) {
    const std::string picture = unused_path("tandem-" + scene.name, ".png");
    const int code = render_command(options, {.steps = 60, .output = picture});
    std::cerr << "tandem: there is no display, so " << scene.name << " was rendered to " << picture
              << '\n';
    return code;
  }
  Request request = options.request(scene);
  request.options.timed = true;
  if (options.size.empty()) request.viewport = {1110, 780};
  ui::Application application(request, options.backend_or_auto(), options.devices,
                              options.opened_files);
  return application.run() == 0 ? 0 : 1;
}

}  // namespace app
