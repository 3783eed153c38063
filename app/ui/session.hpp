#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace app::ui {

/// In screen coordinates. The place and size are those of the window when it is not maximised.
struct Geometry {
  int x = 0;
  int y = 0;
  /// 0 if there is nothing to restore.
  int width = 0;
  int height = 0;
  bool maximised = false;

  bool operator==(const Geometry&) const = default;
};

/// What the window remembers from one run to the next. An empty name means the default.
struct Settings {
  /// A built-in scene's name, or an absolute folder.
  std::string scene;
  std::string backend;
  std::string view;
  bool vsync = true;
  Geometry window;

  bool operator==(const Settings&) const = default;
};

/// What the window carries across a lost device.
struct Session {
  Settings settings;
  /// Those of the scene's parameters that are not at their defaults.
  std::map<std::string, double> parameters;
  bool paused = false;
};

std::string to_text(const Session& session);
Session parse_session(const std::string& text);

/// Trouble with the file is told on stderr, and never stops the window.
class SettingsFile {
 public:
  /// Reads it. A damaged one is moved aside, and one from a later release is left alone.
  explicit SettingsFile(std::optional<std::filesystem::path> path = default_path());

  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Writes only what has changed since the last time.
  void store(const Settings& settings);

  static std::optional<std::filesystem::path> default_path();

 private:
  void load();

  /// Empty once the file must not, or cannot, be written.
  std::optional<std::filesystem::path> path_;
  Settings settings_;
};

}  // namespace app::ui
