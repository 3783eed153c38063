#pragma once

#include "data/input_file.hpp"
#include "scenes/view/scene.hpp"

namespace app::view {

struct FileRequest {
  /// Each may end in ":PART".
  std::vector<std::filesystem::path> files;
  std::optional<ViewKind> kind;
};

struct OpenedFiles {
  Scene scene;
  /// The views' titles, and whatever was left out or assumed.
  std::vector<std::string> titles;
  std::vector<std::string> notes;
};

/// Reads the files into a scene that shows them. Throws an InputError that names the file and the
/// cause.
OpenedFiles open_files(const FileRequest& request, ReadProgress* progress = nullptr);

/// Returns the scene that stands in for the files until they are read.
Scene empty_scene(const FileRequest& request);

}  // namespace app::view
