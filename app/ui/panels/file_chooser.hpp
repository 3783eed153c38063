#pragma once

#include <imgui.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace app::ui {

/// The dialog behind Open. ImGui draws it, so it also works in a browser, where it shows the files
/// of the machine that Tandem runs on.
class FileChooser {
 public:
  enum class Action { open_scene, view, load };

  struct Choice {
    Action action = Action::view;
    /// Only files to view can be more than one.
    std::vector<std::filesystem::path> paths;
  };

  /// Shows the dialog from the next frame on, in the folder where it was last.
  void open(bool scene_can_load);
  void draw();
  /// Returns what the user has chosen, once.
  std::optional<Choice> take_choice();

 private:
  struct Entry {
    std::filesystem::path path;
    bool is_folder = false;
  };

  void list(const std::filesystem::path& folder);
  void enter_typed_path();
  /// Opens a scene or a file, or goes into another folder.
  void activate(const std::filesystem::path& path);
  void address_bar();
  void entry_table();
  void buttons();

  bool opening_ = false;
  bool scene_can_load_ = false;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  /// This holds indices into `entries_`.
  ImGuiSelectionBasicStorage selection_;
  std::string typed_;
  std::string problem_;
  std::optional<Choice> choice_;
};

}  // namespace app::ui
