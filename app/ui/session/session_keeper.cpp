#include "ui/session/session_keeper.hpp"

#include "data/dataset.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "ui/recovery/loss_handler.hpp"
#include "ui/recovery/restart.hpp"

namespace app::ui {
namespace {

/// Leaves out pipes, which can be read only once.
std::map<std::string, std::string> files_to_reopen(const Controls& controls) {
  std::map<std::string, std::string> files = controls.loaded_paths;
  std::erase_if(files, [&](const auto& file) {
    std::error_code ignored;
    return !controls.wanted.loaded->contains(file.first) || descriptor_named_by(file.second) ||
           !is_regular_file(DataPath(file.second).file, ignored);
  });
  return files;
}

}  // namespace

SessionKeeper::SessionKeeper(SettingsFile& file, Session session)
    : file_(file),
      session_(std::move(session)),
      first_files_(session_.workload.files),
      lost_(restart_info().lost_backends),
      handler_([this](const DeviceLoss& fault) { carry_on(fault); }) {}

void SessionKeeper::restore(Controls& controls) const {
  controls.paused = session_.paused;
  controls.vsync = session_.settings.vsync;
  controls.loaded_paths = first_files_.empty() ? session_.settings.files : first_files_;
  const auto* view = std::ranges::find(views, session_.settings.view, &ViewInfo::name);
  if (view != views.end()) controls.view = view->view;
  if (session_.notice.empty()) return;
  const std::string& reason = restart_info().reason;
  controls.notice = {reason.empty() ? session_.notice : reason + '\n' + session_.notice, true};
}

void SessionKeeper::follow(const Configuration& next, DeviceClass device) {
  const Scene& scene = *next.scene;
  const Scene* before = std::exchange(scene_, &scene);
  if (before == nullptr) first_loaded_ = next.loaded;
  Workload workload{scene.user_info ? scene.user_info->folder.string() : scene.name,
                    next.backend_info->name};
  for (const auto& [name, value] : next.parameters.changed(device)) {
    workload.parameters[name] = value;
    if (!find_named(scene.parameters, name, "parameter").is_number())
      workload.parameters[name] = next.parameters.spelled(name);
  }
  if (first_loaded_.lock() == next.loaded) workload.files = first_files_;
  for (const auto& [name, array] : *next.loaded) workload.files.try_emplace(name);
  for (const auto& path : scene.viewed_files)
    workload.files.emplace(std::format("{:04}", workload.files.size()), path);
  file_.mark_running(workload);

  const std::scoped_lock lock(mutex_);
  if (before != nullptr && before != &scene) lost_.clear();
  if (!scene.is_still() && std::exchange(session_.settings.scene, workload.scene) != workload.scene)
    session_.settings.files.clear();
  session_.workload = std::move(workload);
}

void SessionKeeper::choose(const std::string& backend) {
  const std::scoped_lock lock(mutex_);
  session_.settings.backend = backend;
  if (!backend.empty()) lost_.clear();
}

void SessionKeeper::save(const Controls& controls, const Platform& platform, bool now) {
  const auto time = std::chrono::steady_clock::now();
  if (!now && time < next_save_) return;
  next_save_ = time + std::chrono::milliseconds(500);
  const ViewInfo& view = views.at(static_cast<std::size_t>(controls.view));
  Settings settings = session_.settings;
  settings.view = view.remembered ? view.name : "";
  settings.vsync = controls.vsync;
  if (session_.workload.scene == settings.scene) settings.files = files_to_reopen(controls);
  platform.measure(settings.window);
  file_.store(settings);

  const std::scoped_lock lock(mutex_);
  session_.settings = std::move(settings);
}

void SessionKeeper::carry_on(const DeviceLoss& fault) const {
  const std::scoped_lock lock(mutex_);
  restart_on_another_backend(fault, lost_, to_text(session_));
}

}  // namespace app::ui
