#include "commands/commands.hpp"
#include "engine/recovery.hpp"
#include "faults/relaunch.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "ui/application.hpp"

namespace app {
namespace {

int render_instead(const SceneOptions& options) {
  const std::string& scene = options.scenes().front()->name;
  const std::string picture = unused_path("tandem-" + scene, ".png");
  const int code = render_command(options, {.steps = 60, .output = picture});
  std::cerr << "tandem: there is no display, so " << scene << " was rendered to " << picture
            << '\n';
  return code;
}

/// `typed`, but with the session's scene and parameters, if that scene still opens.
SceneOptions with_scene_of(const ui::Session& session, const SceneOptions& typed) {
  SceneOptions options = typed;
  options.scene = session.settings.scene;
  options.settings.clear();
  for (const auto& [name, value] : session.parameters)
    options.settings.push_back(std::format("{}={}", name, value));
  try {
    const Scene* scene = options.scenes().front();
    if (typed.loads.empty()) return options;
    // The files were meant for the scene that was typed.
    const auto folder = typed.folder();
    if (folder ? folder != options.folder() : scene != typed.scenes().front())
      options.loads.clear();
    return options;
  } catch (const InputError& error) {
    std::cerr << "tandem: the last scene does not open: " << error.what() << '\n';
    return typed;
  }
}

}  // namespace

int window_command(const SceneOptions& options) {
  const ui::Glfw glfw;
  if (!glfw.has_display()) return render_instead(options);

  ui::SettingsFile file;
  const bool relaunched = !aftermath().session.empty();
  ui::Start start{
      .session = relaunched ? ui::parse_session(aftermath().session) : ui::Session{file.settings()},
      .backend = relaunched ? "auto" : options.backend,
      .devices = options.devices};
  // --set and --load without --scene mean the default scene, whatever was open last.
  const bool scene_is_typed =
      !options.scene.empty() || !options.settings.empty() || !options.loads.empty();
  const SceneOptions chosen =
      scene_is_typed && !relaunched ? options : with_scene_of(start.session, options);
  start.request = chosen.request(*chosen.scenes().front());
  start.files = chosen.opened_files;
  ui::Geometry& geometry = start.session.settings.window;
  if (options.size.empty() || relaunched) {
    start.request.viewport = ui::first_picture_size(geometry);
  } else {
    geometry = {};
  }
  Probation probation;
  ui::Application application(start, file);
  probation.pass(application.simulation());
  while (application.turn()) {
  }
  return application.finish() == 0 ? 0 : 1;
}

}  // namespace app
