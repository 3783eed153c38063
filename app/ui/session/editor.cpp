#include "ui/session/editor.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/editing.hpp"
#include "scenes/loading.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/window/wake.hpp"

namespace app::ui {

Editor::Editor(const ToolContext& workbench, folder::Files files) : bench_(workbench) {
  const Scene* scene = bench_.simulation.configuration().scene;
  if (!scene->user_info) return;
  bench_.controls.own_scene = scene;
  if (const MissingLanguage* missing = scene->broken_language()) problem_ = {missing->reason};
  watch(scene->user_info->folder, std::move(files));
}

void Editor::watch(const std::filesystem::path& path, folder::Files files) {
  watcher_.emplace(path, std::move(files), wake_window);
}

void Editor::drop(const std::filesystem::path& path) {
  if (const auto scene_folder = folder::scene_folder(path)) {
    watch(*scene_folder, {});
    replacing_ = bench_.controls.wanted.scene;
    bench_.controls.own_scene = nullptr;
    return;
  }
  Configuration& wanted = bench_.controls.wanted;
  auto [name, array] = load_any_resource(*wanted.scene, path);
  const std::shared_ptr<const State> before = wanted.loaded;
  wanted = with_loaded(wanted, name, std::move(array));
  if (before == bench_.simulation.configuration().loaded) {
    loaded_before_ = before;
    paths_before_ = bench_.controls.loaded_paths;
  }
  bench_.controls.loaded_paths[name] = absolute(path);
}

void Editor::load_remembered_files() {
  Configuration next = bench_.controls.wanted;
  if (!next.loaded->empty() || bench_.controls.loaded_paths.empty()) return;
  State loaded;
  for (const auto& [name, path] : bench_.controls.loaded_paths) {
    loaded[name] =
        load_resource(*next.scene, name, path, [&] { return bench_.simulation.device(); });
    next.scene->fit(name, loaded[name], next.parameters);
    std::cerr << std::format("tandem: loaded '{}' as {}, as last time\n", path, name);
  }
  next.loaded = std::make_shared<State>(std::move(loaded));
  bench_.controls.wanted = next;
}

void Editor::report(const std::string& error) {
  std::cerr << "tandem: " << error << '\n';
  problem_ = {error, true};
  bench_.controls.notice = {};
}

void Editor::receive(folder::Revision revision) {
  plan_.reset();
  if (!revision.scene) return report(revision.error);
  versions_.push_back(std::move(revision.scene));
  bench_.controls.own_scene = versions_.back().get();
  tried_ = nullptr;
}

void Editor::free_old_versions() {
  const Scene* running = bench_.simulation.configuration().scene;
  if (running != last_run_[0]) last_run_ = {running, last_run_[0]};
  const std::array in_use{last_run_[0], last_run_[1], bench_.controls.wanted.scene,
                          bench_.controls.own_scene, replacing_};
  std::erase_if(versions_, [&](const auto& version) {
    return std::ranges::count(in_use, version.get()) == 0;
  });
}

void Editor::advance() {
  if (!std::exchange(started_, true)) load_remembered_files();
  if (loaded_before_.lock() == bench_.controls.wanted.loaded)
    bench_.controls.loaded_paths = paths_before_;
  if (const auto path = std::exchange(bench_.controls.path_to_open, {}); !path.empty()) drop(path);
  free_old_versions();
  if (!watcher_) return;
  const DeviceTraits& device = bench_.simulation.device();
  const Configuration& wanted = bench_.controls.wanted;
  if (auto revision = watcher_->take(
          {Language::vulkan, wanted.options.math, device.subgroups, device.warp_size}))
    receive(std::move(*revision));

  // A version that one backend refused gets another chance on the next.
  const Scene* newest = bench_.controls.own_scene;
  const bool due = newest != nullptr && tried_ != wanted.backend_info &&
                   (opening() || (newest != wanted.scene && newest->is_version_of(*wanted.scene)));
  try {
    if (due) return try_newest();
  } catch (const std::runtime_error& error) {
    tried_ = wanted.backend_info;
    report(error.what());
  }
  plan_.reset();
}

Configuration Editor::next_configuration(const Scene& newest) const {
  const Configuration& wanted = bench_.controls.wanted;
  const MissingLanguage* missing = newest.missing_language(wanted.backend_info->cuda);
  if (!newest.is_version_of(*wanted.scene)) {
    const BackendInfo& backend_info =
        missing != nullptr ? choose_backend("auto", bench_.devices, &newest) : *wanted.backend_info;
    return configure({&newest, {}, wanted.viewport, wanted.options}, backend_info, bench_.devices);
  }
  if (missing != nullptr) throw std::runtime_error(missing->reason);
  return with_version(wanted, newest, bench_.simulation.device().device_class);
}

void Editor::try_newest() {
  const Scene& newest = *bench_.controls.own_scene;
  const Configuration next = next_configuration(newest);
  if (!plan_) {
    const DeviceTraits& device = bench_.simulation.device();
    plan_ = newest.plan({next.parameters, device, next.viewport, *next.loaded});
    attach(next.instruments, device, *plan_);
    require_fits(*plan_, device);
  }
  const BackendInfo& backend_info = *next.backend_info;
  if (backend_info.prepare != nullptr &&
      !backend_info.prepare(bench_.devices, *plan_, next.options))
    return;

  plan_.reset();
  tried_ = next.backend_info;
  replacing_ = nullptr;
  bench_.controls.wanted = next;
  problem_ = {};
  if (const MissingLanguage* missing = newest.broken_language()) {
    report(missing->reason);
    problem_.error = false;
  }
}

void Editor::draw(const PictureArea& area) {
  const Scene* shown = bench_.controls.wanted.scene;
  if (problem_.text.empty() || !(opening() || shown->user_info)) return;
  const bool folded = folded_ && !problem_.error;
  begin_banner("problem", em(1), 0, folded ? 0 : (area.bottom_right.y - area.top_left.y) / 2);
  if (problem_.error) {
    text("The last good version is still running", colours::error);
  } else {
    if (choice_button(folded ? "Show errors###fold" : "Hide errors###fold", false))
      folded_ = !folded;
    ImGui::SameLine();
    text("This version runs in only one language", colours::warning);
  }
  if (!folded) message_text(problem_.text);
  end_banner();
}

}  // namespace app::ui
