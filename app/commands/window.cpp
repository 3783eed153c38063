#include "commands/commands.hpp"
#include "support/files.hpp"

namespace app {

int window_command(const SceneOptions& options) {
  const std::string picture = unused_path("tandem-" + options.scenes().front()->name, ".png");
  const int code = render_command(options, {.steps = 20, .output = picture});
  std::cerr << "tandem: there is no display, so the scene was rendered to " << picture << '\n';
  return code;
}

}  // namespace app
