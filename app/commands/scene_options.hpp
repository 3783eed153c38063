#pragma once

#include <filesystem>

#include "engine/simulation.hpp"

namespace app {

/// The options that choose what runs where, as the user typed them.
struct SceneOptions {
  /// Empty means the default scene, or all of them for a command that takes several.
  std::string scene;
  /// Empty means "auto", or all of them for a command that takes several.
  std::string backend;
  std::string size;
  std::vector<std::string> settings;
  std::vector<std::string> loads;
  DeviceOptions devices;
  RunOptions run;

  [[nodiscard]] std::vector<const Scene*> scenes() const;
  [[nodiscard]] std::vector<const Route*> routes(Devices& opened) const;
  [[nodiscard]] std::string backend_or_auto() const { return backend.empty() ? "auto" : backend; }

  /// Checks all of the options and loads the files. No GPU is touched, so mistakes show at once.
  [[nodiscard]] Request request(const Scene& chosen) const;
};

struct NamedFile {
  std::string name;
  std::filesystem::path path;

  [[nodiscard]] bool is_png() const;
};

/// Parses "NAME=FILE".
NamedFile parse_named_file(std::string_view text);

}  // namespace app
