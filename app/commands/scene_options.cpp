#include "commands/scene_options.hpp"

#include <charconv>

#include "engine/loading.hpp"
#include "folder/open.hpp"
#include "scenes/scenes.hpp"
#include "support/text.hpp"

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

}  // namespace

std::optional<std::filesystem::path> SceneOptions::folder() const {
  const bool built_in = std::ranges::count(built_in_scenes(), scene, &Scene::name) != 0;
  return built_in ? std::nullopt : folder::scene_folder(scene);
}

std::vector<const Scene*> SceneOptions::scenes() const {
  if (const auto path = folder()) {
    if (!opened) {
      opened = std::make_shared<Scene>(folder::open_scene(*path, opened_files, {.math = run.math}));
      if (const Gap* gap = opened->broken_language())
        std::cerr << "tandem: " << gap->reason << '\n';
    }
    return {opened.get()};
  }
  if (scene.find('/') != std::string::npos)
    throw InputError(std::format("'{}' is neither a folder nor the scene.toml in one", scene));
  if (!scene.empty()) return {&find_named(built_in_scenes(), scene, "scene")};
  std::vector<const Scene*> all;
  for (const Scene& each : built_in_scenes()) all.push_back(&each);
  return all;
}

std::vector<const Route*> SceneOptions::routes(Devices& open_devices) const {
  if (backend.empty()) return all_routes();
  return {&choose_route(backend, open_devices, opened.get())};
}

Request SceneOptions::request(const Scene& chosen) const {
  require_route_name(backend_or_auto());
  Request request{.scene = &chosen, .options = run};
  if (!size.empty()) request.viewport = parse_size(size);
  for (const std::string& text : settings)
    request.settings.push_back(parse_setting(text, chosen.parameters));
  State loaded;
  for (const std::string& text : loads) {
    const NamedFile file = parse_named_file(text);
    loaded[file.name] = load_resource(chosen, file.name, file.path);
  }
  request.loaded = std::make_shared<State>(std::move(loaded));
  return request;
}

NamedFile parse_named_file(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals + 1 == text.size())
    throw InputError(std::format("expected NAME=FILE, not '{}'", text));
  return {std::string(text.substr(0, equals)), text.substr(equals + 1)};
}

}  // namespace app
