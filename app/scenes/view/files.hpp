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

/// Returns a text that changes whenever one of the files does.
std::string version_of(const std::vector<std::filesystem::path>& files);

struct FileViews;
/// Holds what files gave when they were last read, by their names and versions. It shares their
/// arrays with the scene.
using ReadCache = std::map<std::string, std::shared_ptr<const FileViews>>;

/// Reads the files into a scene that shows them. Throws an InputError that names the file and the
/// cause. With `cache`, it reads only the files that have changed.
OpenedFiles open_files(const FileRequest& request, ReadProgress* progress = nullptr,
                       ReadCache* cache = nullptr);

/// Returns the scene that stands in for the files until they are read.
Scene empty_scene(const FileRequest& request);

}  // namespace app::view
