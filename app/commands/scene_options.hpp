#pragma once

#include <filesystem>

#include "engine/simulation.hpp"
#include "scenes/loading.hpp"
#include "scenes/user/files.hpp"

namespace app {

struct NamedFile {
  std::string name;
  std::filesystem::path path;
};

/// The options that choose what runs where, as the user typed them.
struct SceneOptions {
  /// An empty name means the default scene, or all of them for a command that takes several.
  std::string scene;
  /// An empty name means "auto", or all backends for a command that takes several.
  std::string backend;
  std::string size;
  std::vector<std::string> settings;
  std::vector<std::string> loads;
  DeviceOptions devices;
  RunOptions run;

  /// The scene from a folder once scenes() has opened it, and its files as they were then.
  mutable std::shared_ptr<const Scene> opened;
  mutable folder::Files opened_files;

  /// Returns the folder that `scene` names, unless a built-in scene has that name.
  [[nodiscard]] std::optional<std::filesystem::path> folder() const;
  [[nodiscard]] std::vector<const Scene*> scenes() const;
  [[nodiscard]] std::vector<const BackendInfo*> known_backends(Devices& open_devices) const;
  [[nodiscard]] std::string backend_or_auto() const { return backend.empty() ? "auto" : backend; }

  [[nodiscard]] std::vector<NamedFile> files_to_load() const;

  /// Checks all of the options and loads the files. Mistakes show at once, since no GPU is touched
  /// unless a large file has to be compared with the limits of `device`.
  [[nodiscard]] Request request(const Scene& chosen, const DeviceQuery& device = {}) const;
};

/// Parses "NAME=FILE".
NamedFile parse_named_file(std::string_view text);

}  // namespace app
