#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "ui/session/run_marker.hpp"

namespace app::ui {

/// A place and size in screen coordinates, which are those of the window when it is not maximised.
struct Geometry {
  int x = 0;
  int y = 0;
  /// This is 0 if there is nothing to restore.
  int width = 0;
  int height = 0;
  bool maximised = false;

  bool operator==(const Geometry&) const = default;
};

/// What a window runs.
struct Workload {
  std::string scene;
  std::string backend;
  std::string view;
  /// Those of the scene's parameters that are not at their defaults. A value that is not a
  /// number is spelled as `--set` takes it.
  std::map<std::string, std::variant<double, std::string>> parameters;
  /// The path of each loaded resource, or an empty one if the file was dropped on the window.
  std::map<std::string, std::string> files;

  bool operator==(const Workload&) const = default;
};

/// What the window remembers from one run to the next. An empty name means the default.
struct Settings {
  /// A built-in scene's name, or an absolute folder.
  std::string scene;
  std::string backend;
  std::string view;
  bool vsync = true;
  Geometry window;
  /// What was running at the last crash. It is kept for the user, and never opened.
  Workload not_resumed;
  /// The path of each file that is loaded into the scene, by the resource's name.
  std::map<std::string, std::string> files;

  bool operator==(const Settings&) const = default;
};

/// What a window starts with, and what it carries across a lost device.
struct Session {
  Settings settings;
  Workload workload;
  bool paused = false;
  /// Tells the user what was not resumed.
  std::string notice;
  /// This is the address of a served window, which open pages go on using after a restart.
  std::string url;
};

std::string to_text(const Session& session);
Session parse_session(const std::string& text);

/// The settings, and beside them the markers of what each window is running.
/// Trouble with the file is told on stderr, and never stops the window.
class SettingsFile {
 public:
  /// Reads it. A damaged one is moved aside, and one from a later release is left alone.
  explicit SettingsFile(std::optional<std::filesystem::path> path = default_path());

  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Writes only what has changed since the last time. Returns false if the file is not in use.
  bool store(const Settings& settings);

  /// Records what this window is about to run. Unless mark_ended() follows, the next window finds
  /// it among crashes().
  void mark_running(const Workload& workload);
  void mark_ended() { marker_.remove(); }
  /// Returns what the windows that did not end in order were running.
  [[nodiscard]] std::vector<Workload> crashes() const;
  void forget_crashes();

  static std::optional<std::filesystem::path> default_path();

 private:
  void load();

  /// This is empty once the file must not, or cannot, be written.
  std::optional<std::filesystem::path> path_;
  Settings settings_;
  RunMarker marker_;
  Workload marked_;
  /// Read before the settings, since another window removes markers only after it has stored those.
  std::vector<RunMarker::Abandoned> abandoned_ = marker_.abandoned();
};

}  // namespace app::ui
