#include "scenes/user/parse.hpp"

#include <climits>
#include <set>

#include "scenes/user/buffer_types.hpp"
#include "scenes/user/sections.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

constexpr unsigned newest_format = 1;

ElementFormat image_format_named(const Entry& entry) {
  Names names;
  for (const ElementFormat format : image_formats) names.push_back(type_name(Kind::image, format));
  return image_formats.at(entry.choice(names, "image type"));
}

void read_resource(const Entry& entry, Kind kind, const BufferTypes& types, Scope& scope) {
  entry.allow_only({"type", "size", "file"});
  ResourceEntry resource{
      entry.key(), kind,
      kind == Kind::image ? image_format_named(entry["type"]) : types.named(entry["type"]),
      scope.size(entry["size"])};
  if (kind == Kind::image && resource.size.rank() == 1)
    entry["size"].refuse("an image's size is [width, height] or [width, height, depth]");
  scope.claim(entry, resource.name);
  scope.claim(entry, next_name(resource.name));
  for (Value& value : size_values(resource.name, scope.scene.resources.size()))
    scope.offer(entry, std::move(value));
  if (const auto file = entry.find("file")) {
    const std::filesystem::path path = (scope.scene.folder / file->text()).lexically_normal();
    scope.scene.default_files[resource.name] = {path, scope.files.follow(path)};
  }
  scope.scene.resources.push_back(std::move(resource));
}

void derive_restarts(Description& scene) {
  for (Parameter& parameter : scene.parameters) {
    const auto uses_it = [&](const Expression& each) { return each.uses(parameter.name); };
    const bool sizes = std::ranges::any_of(scene.resources, [&](const ResourceEntry& resource) {
      return std::ranges::any_of(resource.size.axes, uses_it);
    });
    std::set<When> uses;
    for (const PassEntry& pass : scene.passes) {
      if (std::ranges::count(pass.arguments, parameter.name, &Value::name) != 0 ||
          std::ranges::any_of(pass.threads.axes, uses_it) || uses_it(pass.repeat) ||
          uses_it(pass.shared_bytes))
        uses.insert(pass.when);
      if (uses_it(pass.shared_bytes)) parameter.effect = Effect::replan;
    }
    for (const Substeps& substeps : scene.substeps) {
      if (uses_it(substeps.count)) uses.insert(scene.passes[substeps.first_pass].when);
    }
    if (sizes || uses == std::set{When::start}) parameter.effect = Effect::restart;
  }
}

void read_scene(const Entry& file, Scope& scope) {
  Description& scene = scope.scene;
  // First, since a later format may have keys that this one lacks.
  if (const auto format = file.find("format");
      format && format->whole(1, INT_MAX) > newest_format) {
    format->refuse(std::format("the scene has format {}, but this Tandem reads up to format {}",
                               format->number(), newest_format));
  }
  file.allow_only({"format", "summary", "time_step", "parameters", "structs", "buffers", "images",
                   "passes", "substeps", "draw", "draws", "camera", "verify"});
  if (!file.find("format")) file.refuse("the file must begin with 'format = 1'");
  if (const auto summary = file.find("summary")) scene.summary = summary->text();
  scope.only_cuda = std::ranges::none_of(file.items_of("passes"), [](const Entry& pass) {
    return pass.find("kernel") || pass.find("glsl");
  });
  const auto time_step = file.find("time_step");
  for (Value& value : supplied_values(time_step ? time_step->number(-1e6, 1e6) : 1.0 / 60))
    scope.offer(file, std::move(value));

  const auto members = [&](std::string_view key) {
    const auto table = file.find(key);
    return table ? table->members() : std::vector<Entry>{};
  };
  for (const Entry& entry : members("parameters")) read_parameter(entry, scope);
  BufferTypes types;
  for (const Entry& entry : members("structs")) types.read_struct(entry);
  for (const Entry& entry : members("buffers")) read_resource(entry, Kind::buffer, types, scope);
  for (const Entry& entry : members("images")) read_resource(entry, Kind::image, types, scope);
  // A scene may use these names for something of its own.
  for (Value& value : substep_values()) {
    if (!scene.declarations.contains(value.name)) scope.offer(file, std::move(value));
  }
  read_passes(file, scope);
  derive_restarts(scene);
  scene.picture = read_picture(file, scope);
  if (const auto verify = file.find("verify")) read_verify(*verify, scene);
  // Results from different devices can be compared only if they have the same parameters.
  std::vector<Setting>& verified = scene.cross_check.settings;
  for (const Parameter& each : scene.parameters) {
    if (each.initial_software && std::ranges::count(verified, each.name, &Setting::name) == 0)
      verified.push_back({each.name, *each.initial_software});
  }
}

}  // namespace

Description parse(const std::filesystem::path& folder, Files& files) {
  const std::filesystem::path path = folder / scene_file;
  try {
    const toml::table file = toml::parse(files.read(path), path.string());
    Scope scope(folder, files);
    read_scene(Entry(file, scene_file), scope);
    return std::move(scope.scene);
  } catch (const toml::parse_error& error) {
    throw InputError(
        std::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
  }
}

}  // namespace app::folder
