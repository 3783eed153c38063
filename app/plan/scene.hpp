#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <optional>

#include "plan/camera.hpp"
#include "plan/frame.hpp"
#include "plan/parameters.hpp"
#include "plan/user_scene_info.hpp"

namespace app {

/// The mouse over the picture. (0, 0) is its top left corner and (1, 1) its bottom right.
struct Pointer {
  glm::vec2 position{0.5F};
  glm::vec2 drag{0};  ///< The movement since the last frame, while the button is down.
  glm::vec2 pan{0};   ///< The same for the button that pans.
  float wheel = 0;
  bool down = false;
  bool double_clicked = false;
};

struct FrameInput {
  const Parameters& parameters;
  const Camera& camera;
  Pointer pointer;
  /// The number of steps before this frame.
  std::uint64_t step = 0;
  /// This is false for a frame that only draws, as when paused.
  bool advance = true;

  /// Returns the step that this frame runs, or else the last one that ran (0 if none has).
  [[nodiscard]] std::uint64_t shown_step() const { return advance || step == 0 ? step : step - 1; }
};

/// All that a plan may depend on. Only parameters that are not `live` count.
struct Setup {
  const Parameters& parameters;
  const DeviceTraits& device;
  Extent viewport;
  /// The user's files. Each replaces the initial data of the state resource with its name.
  const State& loaded;
};

/// A file that scene.toml names as a resource's first contents.
struct DefaultFile {
  std::filesystem::path path;
  /// This changes whenever the file is written.
  std::string version;
  std::shared_ptr<const Array> array;
};

using DefaultFiles = std::map<std::string, DefaultFile, std::less<>>;

/// Returns the array that a resource starts with, or null. A loaded file overrides the default one.
inline const Array* first_array(const State& loaded, const DefaultFiles& default_files,
                                std::string_view name) {
  if (const auto given = loaded.find(name); given != loaded.end()) return &given->second;
  const auto file = default_files.find(name);
  return file == default_files.end() ? nullptr : file->second.array.get();
}

struct Preset {
  std::string name;
  std::vector<Setting> settings;
};

struct Scene {
  std::string name;
  std::string summary;
  std::string mouse_help;
  std::vector<Parameter> parameters;
  std::vector<Preset> presets;
  /// The first view of a scene that the mouse orbits.
  std::optional<Camera> camera;
  /// The resources that `--load` accepts.
  std::vector<std::string> loadable;

  std::function<Plan(const Setup&)> plan;
  /// Checks a loaded array and sets the size parameters from it. Throws an InputError that says
  /// what was expected.
  std::function<void(std::string_view resource, const Array&, Parameters&)> fit;
  /// Lets the mouse change parameters, in a scene that has this. `picture` is the size of the
  /// displayed image.
  std::function<void(const Pointer&, Extent picture, Parameters&)> steer;
  /// Only a scene from a folder has this.
  std::optional<UserSceneInfo> user_info;
  /// The keys are the names of resources.
  DefaultFiles default_files;
  /// Only the scene of `tandem view` has these: the files that it shows.
  std::vector<std::filesystem::path> viewed_files;
  /// The scene shows another program's arrays.
  bool is_live = false;

  /// Tells whether the scene only shows data, and so has no steps.
  [[nodiscard]] bool is_still() const { return is_live || !viewed_files.empty(); }

  /// Returns why the scene cannot run in the given language, or null if it can.
  [[nodiscard]] const MissingLanguage* missing_language(bool cuda) const {
    if (!user_info) return nullptr;
    const std::optional<MissingLanguage>& found = cuda ? user_info->no_cuda : user_info->no_glsl;
    return found ? &*found : nullptr;
  }

  /// Returns the language that does not compile, if there is one.
  [[nodiscard]] const MissingLanguage* broken_language() const {
    for (const MissingLanguage* each : {missing_language(true), missing_language(false)}) {
      if (each != nullptr && each->broken) return each;
    }
    return nullptr;
  }

  /// Tells whether both were read from one folder, or show the same files or program.
  [[nodiscard]] bool is_version_of(const Scene& other) const {
    if (is_live) return other.is_live;
    if (!viewed_files.empty()) return viewed_files == other.viewed_files;
    return user_info && other.user_info && user_info->folder == other.user_info->folder;
  }
};

}  // namespace app
