#include "commands/scene_options.hpp"

#include <charconv>

#include "data/npy.hpp"
#include "data/png.hpp"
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

Array load(const Scene& scene, const NamedFile& file) {
  if (std::ranges::count(scene.loadable, file.name) == 0) {
    throw InputError(std::format("{} cannot load '{}'; {}", scene.name, file.name,
                                 scene.loadable.empty()
                                     ? "its parameters alone decide it"
                                     : "choose from: " + join(scene.loadable, ", ")));
  }
  Array array = file.is_png() ? read_png(file.path) : read_npy(file.path);
  try {
    Parameters trial(scene.parameters, DeviceClass::discrete);
    scene.fit(file.name, array, trial);
  } catch (const InputError& error) {
    throw InputError(
        std::format("cannot load '{}' as {}: {}", file.path.string(), file.name, error.what()));
  }
  return array;
}

}  // namespace

std::vector<const Scene*> SceneOptions::scenes() const {
  if (!scene.empty()) return {&find_named(built_in_scenes(), scene, "scene")};
  std::vector<const Scene*> all;
  for (const Scene& each : built_in_scenes()) all.push_back(&each);
  return all;
}

std::vector<const Route*> SceneOptions::routes(Devices& opened) const {
  return backend.empty() ? all_routes() : std::vector{&choose_route(backend, opened)};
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
    loaded[file.name] = load(chosen, file);
  }
  request.loaded = std::make_shared<State>(std::move(loaded));
  return request;
}

bool NamedFile::is_png() const { return path.extension() == ".png" || path.extension() == ".PNG"; }

NamedFile parse_named_file(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals + 1 == text.size())
    throw InputError(std::format("expected NAME=FILE, not '{}'", text));
  return {std::string(text.substr(0, equals)), text.substr(equals + 1)};
}

}  // namespace app
