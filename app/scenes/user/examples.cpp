#include "scenes/user/examples.hpp"

#include <iostream>

#include "scenes/user/parse.hpp"
#include "support/errors.hpp"

namespace app::folder {
namespace {

namespace fs = std::filesystem;

/// The program lies in the build folder, in PREFIX/bin or in PREFIX/libexec/tandem.
std::map<std::string, fs::path> find_examples() {
  std::map<std::string, fs::path> found;
  std::error_code missing;
  fs::path prefix = fs::read_symlink("/proc/self/exe", missing);
  for (int level = 0; level < 3 && found.empty(); ++level) {
    prefix = prefix.parent_path();
    for (const auto& entry :
         fs::directory_iterator(prefix / "share/tandem/assets/scenes", missing)) {
      if (fs::exists(entry.path() / scene_file, missing))
        found[entry.path().filename()] = fs::canonical(entry.path());
    }
  }
  return found;
}

std::vector<Scene> read_examples() {
  std::vector<Scene> scenes;
  for (const auto& [name, path] : example_folders()) {
    try {
      Files files;
      scenes.push_back(to_scene(parse(path, files)));
    } catch (const InputError& error) {
      std::cerr << "tandem: " << error.what() << '\n';
    }
  }
  return scenes;
}

}  // namespace

const std::map<std::string, fs::path>& example_folders() {
  static const std::map<std::string, fs::path> folders = find_examples();
  return folders;
}

const std::vector<Scene>& examples() {
  static const std::vector<Scene> scenes = read_examples();
  return scenes;
}

}  // namespace app::folder
