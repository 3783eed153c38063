#pragma once

#include <array>

#include "scenes/user/watcher.hpp"
#include "ui/views/tool.hpp"

namespace app::ui {

/// Follows the user's files: the scene that they are editing, and what they drop on the window.
/// It only changes what the controls want, and only once the GPU's programs are ready.
class Editor {
 public:
  /// If the running scene is from a folder, `files` are as it was read from them.
  Editor(const ToolContext& workbench, folder::Files files);

  /// A scene's folder or its scene.toml is opened; any other file is loaded.
  void drop(const std::filesystem::path& path);

  /// Called between frames. Never waits for a compiler.
  void advance();
  /// Tells whether a driver is still compiling, so that the window must not sleep.
  [[nodiscard]] bool busy() const { return plan_.has_value(); }

  /// Shows why the newest version is not the one that runs.
  void report(const std::string& error);
  /// Draws that, or a warning, over the picture.
  void draw(const PictureArea& area);

 private:
  void watch(const std::filesystem::path& path, folder::Files files);
  void load_remembered_files();
  void receive(folder::Revision revision);
  [[nodiscard]] Configuration next_configuration(const Scene& newest) const;
  void try_newest();
  void free_old_versions();
  [[nodiscard]] bool opening() const { return replacing_ == bench_.controls.wanted.scene; }

  ToolContext bench_;
  /// Configurations point into these.
  std::vector<std::shared_ptr<const Scene>> versions_;
  /// The running scene and the one before it, which a tool may still have in a configuration.
  std::array<const Scene*, 2> last_run_{};
  /// The backend on which the newest version was last tried.
  const BackendInfo* tried_ = nullptr;
  /// The scene that a dropped folder is to replace, until it has or the user chooses another.
  const Scene* replacing_ = nullptr;
  std::optional<Plan> plan_;
  bool started_ = false;
  /// The loaded arrays and their paths before the last drop, which the window may yet refuse.
  std::weak_ptr<const State> loaded_before_;
  std::map<std::string, std::string> paths_before_;
  Notice problem_;
  /// The errors of the language that is not running are hidden, also after further edits.
  bool folded_ = false;
  std::optional<folder::Watcher> watcher_;
};

}  // namespace app::ui
