#include "ui/continuity.hpp"

#include <format>

#include "engine/recovery.hpp"
#include "faults/relaunch.hpp"

namespace app::ui {

Continuity::Continuity(SettingsFile& file, Session session)
    : file_(file),
      session_(std::move(session)),
      lost_(aftermath().lost_backends),
      handler_([this](const Fault& fault) { carry_on(fault); }) {}

void Continuity::restore(Controls& controls) const {
  controls.paused = session_.paused;
  controls.vsync = session_.settings.vsync;
  const auto* view = std::ranges::find(views, session_.settings.view, &ViewInfo::name);
  if (view != views.end()) controls.view = view->view;
  if (aftermath().reason.empty()) return;
  controls.notice = {
      std::format("{}\nThe state went with the device, so the scene has started over on {}.",
                  aftermath().reason, controls.wanted.route->name),
      true};
}

void Continuity::follow(const Configuration& next, DeviceClass device) {
  const Scene& scene = *next.scene;
  if (const Scene* before = std::exchange(scene_, &scene); before != nullptr && before != &scene)
    lost_.clear();
  session_.settings.scene = scene.origin ? scene.origin->folder.string() : scene.name;
  session_.parameters.clear();
  for (const auto& [name, value] : next.parameters.changed(device))
    session_.parameters[name] = value;
}

void Continuity::choose(const std::string& backend) {
  session_.settings.backend = backend;
  if (!backend.empty()) lost_.clear();
}

void Continuity::save(const Controls& controls, const Windows& windows, bool now) {
  const auto time = std::chrono::steady_clock::now();
  if (!now && time < next_save_) return;
  next_save_ = time + std::chrono::milliseconds(500);
  const ViewInfo& view = views.at(static_cast<std::size_t>(controls.view));
  session_.paused = controls.paused;
  session_.settings.view = view.remembered ? view.name : "";
  session_.settings.vsync = controls.vsync;
  windows.measure(session_.settings.window);
  file_.store(session_.settings);
}

void Continuity::carry_on(const Fault& fault) const {
  Session next = session_;
  // A tool would run the scene on other backends, the lost one among them.
  next.settings.view = next.settings.backend = "";
  carry_on_elsewhere(fault, lost_, to_text(next));
}

}  // namespace app::ui
