#include "ui/session/resume.hpp"

#include <algorithm>
#include <format>
#include <iostream>
#include <utility>

#include "scenes/builtin/scenes.hpp"
#include "ui/recovery/restart.hpp"

namespace app::ui {
namespace {

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+-./=_").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (std::ranges::all_of(text, plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string how_to_resume(const Workload& workload) {
  if (workload.scene == "view") {
    std::string command = "To see the files again, start\ntandem view";
    for (const auto& [number, path] : workload.files) command += ' ' + shell_word(path);
    return command;
  }
  std::string text = "tandem --scene " + shell_word(workload.scene);
  if (!workload.backend.empty()) text += " --backend " + shell_word(workload.backend);
  for (const auto& [name, value] : workload.parameters) {
    const auto spell = [](const auto& held) { return std::format("{}", held); };
    text += " --set " + shell_word(name + '=' + std::visit(spell, value));
  }
  for (const auto& [name, path] : workload.files)
    text += " --load " + shell_word(name + '=' + (path.empty() ? "FILE" : path));
  if (!workload.view.empty()) text += std::format("\nand then open the {} view.", workload.view);
  return "To run it again as it was, start\n" + text;
}

/// Tells whether `scene`, with its defaults, would repeat the workload. A parameter that takes
/// effect at once may only change the look, so it does not count as a difference.
bool repeats(const Scene& scene, const Workload& workload) {
  return scene.name == workload.scene && workload.files.empty() &&
         std::ranges::none_of(scene.parameters, [&](const Parameter& parameter) {
           return parameter.effect != Effect::live && workload.parameters.contains(parameter.name);
         });
}

const std::string& safe_scene(const std::vector<Workload>& crashed) {
  for (const Scene& scene : built_in_scenes()) {
    if (std::ranges::none_of(crashed, [&](const Workload& each) { return repeats(scene, each); }))
      return scene.name;
  }
  return built_in_scenes().front().name;
}

/// Opening a view or taking the last backend is part of the workload too.
void set_aside(Workload workload, Settings& settings) {
  workload.view = std::exchange(settings.view, "");
  const std::string chosen = std::exchange(settings.backend, "");
  if (workload.backend.empty()) workload.backend = chosen;
  settings.files.clear();
  settings.not_resumed = std::move(workload);
}

Session after_crashes(const Settings& settings, const std::vector<Workload>& crashed,
                      bool scene_is_typed) {
  Session session{settings};
  const std::string last = settings.scene.empty() ? built_in_scenes().front().name : settings.scene;
  const auto culprit = std::ranges::find(crashed, last, &Workload::scene);
  if (culprit == crashed.end()) return session;
  set_aside(*culprit, session.settings);
  session.settings.scene = safe_scene(crashed);
  if (scene_is_typed && settings.backend.empty() && settings.view.empty()) return session;
  session.notice =
      std::format("The last window ended unexpectedly while it ran {}, so {}.\n{}", last,
                  scene_is_typed ? "its backend and view were not resumed" : "that was not resumed",
                  how_to_resume(session.settings.not_resumed));
  return session;
}

/// A built-in scene is light at its defaults. A user's scene could fault even while it is paused,
/// since it still runs its start and draw passes.
Session after_lost_device(Session session) {
  const Workload lost = std::exchange(session.workload, {});
  const bool built_in = std::ranges::count(built_in_scenes(), lost.scene, &Scene::name) != 0;
  set_aside(lost, session.settings);
  session.settings.scene = built_in ? lost.scene : built_in_scenes().front().name;
  session.paused = true;
  session.notice = std::format(
      "The state went with the device, and {} was not resumed. Instead, {} is paused at its "
      "defaults on another backend; Space runs it.\n{}",
      lost.scene, session.settings.scene, how_to_resume(session.settings.not_resumed));
  return session;
}

}  // namespace

Session first_session(SettingsFile& file, bool scene_is_typed) {
  Session session = restart_info().session.empty()
                        ? after_crashes(file.settings(), file.crashes(), scene_is_typed)
                        : after_lost_device(parse_session(restart_info().session));
  if (scene_is_typed) session.settings.files.clear();
  if (!session.notice.empty()) std::cerr << "tandem: " << session.notice << '\n';
  // The markers go only once the settings no longer lead to the same crash.
  if (file.store(session.settings)) file.forget_crashes();
  return session;
}

}  // namespace app::ui
