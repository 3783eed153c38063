#include "commands/scene_options.hpp"

#include <charconv>

#include "scenes/builtin/scenes.hpp"
#include "scenes/user/examples.hpp"
#include "scenes/user/open.hpp"
#include "scenes/user/parse.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "ui/recovery/restart.hpp"

namespace app {
namespace {

Extent parse_size(std::string_view text) {
  constexpr unsigned longest_side = 32768;
  const auto side = [&](std::string_view digits) {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || end != digits.end() || value < 1 || value > longest_side) {
      throw InputError(std::format("--size must be WIDTHxHEIGHT, each from 1 to {}, not '{}'",
                                   longest_side, text));
    }
    return value;
  };
  const std::size_t cross = text.find('x');
  return {side(text.substr(0, cross)),
          side(cross == std::string_view::npos ? "" : text.substr(cross + 1))};
}

/// A loaded file sets the parameters that size it, so a --set that says otherwise would be ignored.
void require_settings_agree_with_files(const Request& request) {
  Parameters asked(request.scene->parameters, DeviceClass::software);
  for (const Setting& setting : request.settings) asked.set(setting.name, setting.value);
  Parameters fitted = asked;
  for (const auto& [name, array] : *request.loaded) {
    Array header;
    header.shape = array.shape;
    request.scene->fit(name, header, fitted);
  }
  for (const Setting& setting : request.settings) {
    const std::string& name = setting.name;
    if (fitted[name] == asked[name]) continue;
    throw InputError(std::format(
        "--set {0}={1:.12g} disagrees with --load, whose file makes {0} {2:.12g}; leave one out",
        name, asked[name], fitted[name]));
  }
}

}  // namespace

std::optional<std::filesystem::path> SceneOptions::folder() const {
  if (std::ranges::count(built_in_scenes(), scene, &Scene::name) != 0) return std::nullopt;
  // The user's own scene comes before an example of the same name.
  const auto example = folder::example_folders().find(scene);
  std::error_code ignored;
  if (example != folder::example_folders().end() &&
      !std::filesystem::exists(std::filesystem::path(scene) / folder::scene_file, ignored))
    return example->second;
  return folder::scene_folder(scene);
}

std::vector<const Scene*> SceneOptions::scenes() const {
  if (const auto path = folder()) {
    if (!opened) {
      opened = std::make_shared<Scene>(folder::open_scene(*path, opened_files, {.math = run.math}));
      if (const MissingLanguage* gap = opened->broken_language())
        std::cerr << "tandem: " << gap->reason << '\n';
    }
    return {opened.get()};
  }
  if (scene.find('/') != std::string::npos)
    throw InputError(std::format("'{}' is neither a folder nor the scene.toml in one", scene));
  std::vector<const Scene*> chosen;
  std::vector<std::string> names;
  for (const Scene& each : built_in_scenes()) {
    if (scene.empty() || scene == each.name) chosen.push_back(&each);
    names.push_back(each.name);
  }
  if (!chosen.empty()) return chosen;
  for (const auto& [name, path] : folder::example_folders()) names.push_back(name);
  throw InputError(unknown_word("scene", scene, names));
}

std::vector<const BackendInfo*> SceneOptions::known_backends(Devices& open_devices) const {
  if (backend.empty()) return all_backends();
  return {&choose_backend(backend, open_devices, opened.get())};
}

std::vector<NamedFile> SceneOptions::files_to_load() const {
  std::vector<NamedFile> files;
  for (const std::string& text : loads) {
    NamedFile file = parse_named_file(text);
    if (std::ranges::count(files, file.name, &NamedFile::name) != 0)
      throw InputError(std::format("--load gives two files for '{}'", file.name));
    if (file.path == "-") file.path = "/dev/stdin";
    files.push_back(std::move(file));
  }
  return files;
}

Request SceneOptions::request(const Scene& chosen, const DeviceQuery& device) const {
  require_backend_name(backend_or_auto());
  Request request{.scene = &chosen, .options = run};
  if (!size.empty()) request.viewport = parse_size(size);
  for (const std::string& text : settings)
    request.settings.push_back(parse_setting(text, chosen.parameters));
  State loaded;
  for (const NamedFile& file : files_to_load())
    loaded[file.name] = load_resource(chosen, file.name, file.path, device);
  request.loaded = std::make_shared<State>(std::move(loaded));
  // A window that starts again after a fault has its last settings, which the user did not type.
  if (restart_info().session.empty()) require_settings_agree_with_files(request);
  return request;
}

NamedFile parse_named_file(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size())
    throw InputError(std::format("expected NAME=FILE, not '{}'", text));
  return {std::string(text.substr(0, equals)), text.substr(equals + 1)};
}

}  // namespace app
