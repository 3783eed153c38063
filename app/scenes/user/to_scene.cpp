#include <memory>

#include "data/value_range.hpp"
#include "scenes/loading.hpp"
#include "scenes/user/description.hpp"
#include "scenes/user/schedule.hpp"
#include "scenes/user/sizes.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app::folder {
namespace {

/// A file decides what "viewport" means, as it decides the size parameters.
Extent viewport_of(const Description& scene, const Setup& setup) {
  for (const ResourceEntry& resource : scene.resources) {
    const Array* array = first_array(setup.loaded, scene.default_files, resource.name);
    if (!resource.size.axes.empty() || array == nullptr) continue;
    return {static_cast<unsigned>(array->shape.at(1)), static_cast<unsigned>(array->shape.at(0))};
  }
  return setup.viewport;
}

/// Adds the description's resources to an empty plan, and returns their sizes.
std::vector<Size3> add_resources(const Description& scene, const Setup& setup, Extent viewport,
                                 Plan& plan) {
  std::vector<Size3> sizes;
  for (const ResourceEntry& entry : scene.resources) {
    const Size3 size =
        sizes.emplace_back(entry.size.evaluate(setup.parameters, viewport, entry.name));
    const ArrayShape all{size.z, size.y, size.x};
    const auto rank = static_cast<std::ptrdiff_t>(entry.size.rank());
    Resource resource{entry.name, entry.kind, entry.format, ArrayShape(all.end() - rank, all.end()),
                      entry.role};
    const Array* array = first_array(setup.loaded, scene.default_files, entry.name);
    if (array != nullptr && array->shape != resource.array_shape()) {
      const bool by_default = !setup.loaded.contains(entry.name);
      throw InputError(std::format(
          "the file for '{}'{} has shape {}, but the other files and settings make it {}{}",
          entry.name,
          by_default ? ", '" + scene.default_files.at(entry.name).path.string() + "'," : "",
          to_string(array->shape), to_string(resource.array_shape()),
          explain(entry.size, setup.parameters)));
    }
    plan.add(std::move(resource));
  }
  return sizes;
}

Plan plan_of(const std::shared_ptr<const Description>& scene, const Setup& setup) {
  Plan plan;
  plan.sources = scene->sources;
  const Extent viewport = viewport_of(*scene, setup);
  const std::vector<Size3> sizes = add_resources(*scene, setup, viewport, plan);
  const auto schedule = std::make_shared<const Schedule>(scene, setup, viewport, sizes, plan);
  const AddedPicture picture = scene->picture.add(plan, setup.device, viewport, sizes);
  if (std::ranges::count(scene->passes, When::start, &PassEntry::when) != 0) {
    plan.start = [=](const FrameInput& input, Frame& frame) {
      schedule->record(When::start, input, frame);
    };
  }
  plan.record = [=](const FrameInput& given, Frame& frame) {
    Camera camera = given.camera;
    if (!scene->picture.pans) camera.target = scene->picture.camera.value_or(Camera{}).target;
    const FrameInput input{given.parameters, camera, picture.pointer(given), given.step,
                           given.advance};
    if (input.advance) schedule->record(When::step, input, frame);
    schedule->record(When::draw, input, frame);
    picture.record(input, frame);
  };
  return plan;
}

std::optional<MissingLanguage> missing_source(const Description& scene,
                                              std::string PassEntry::* native,
                                              std::string_view language) {
  for (const PassEntry& pass : scene.passes) {
    if (pass.has_source() && pass.kernel.empty() && (pass.*native).empty())
      return MissingLanguage{std::format("the pass '{}' has no {} source", pass.name, language)};
  }
  return std::nullopt;
}

Scene scene_of(Description description) {
  const auto shared = std::make_shared<const Description>(std::move(description));
  Scene scene{
      .name = to_valid_utf8(shared->folder.filename()),
      .summary = shared->summary,
      .mouse_help = shared->picture.mouse_help,
      .parameters = shared->parameters,
      .camera = shared->picture.camera,
      .plan = [=](const Setup& setup) { return plan_of(shared, setup); },
      .fit =
          [=](std::string_view name, const Array& array, Parameters& parameters) {
            const ResourceEntry& resource = find_named(shared->resources, name, "resource");
            fit_shape(resource, array.shape, parameters);
            ValueRange(resource.format.scalar, meaning_in({.kind = resource.kind})).require(array);
          },
      .user_info = UserSceneInfo{shared->folder, shared->cross_check,
                                 missing_source(*shared, &PassEntry::cuda, "CUDA"),
                                 missing_source(*shared, &PassEntry::glsl, "GLSL")},
      .default_files = shared->default_files};
  for (const ResourceEntry& resource : shared->resources) {
    if (resource.role == Role::state) scene.loadable.push_back(resource.name);
  }
  return scene;
}

/// Each file sets the defaults of the parameters that size its resource, as `--load` would.
void load_default_files(Description& description) {
  const Scene without_files = scene_of(description);
  Parameters parameters(without_files.parameters, DeviceClass::discrete);
  std::set<std::string> decided;
  for (auto& [name, file] : description.default_files) {
    try {
      if (std::ranges::count(without_files.loadable, name) == 0)
        throw InputError(std::format("a draw pass changes '{}', so it cannot have a file", name));
      file.array = std::make_shared<Array>(load_resource(without_files, name, file.path));
      const ResourceEntry& resource = find_named(description.resources, name, "resource");
      fit_shape(resource, file.array->shape, parameters);
      decided.merge(resource.size.parameters());
    } catch (const InputError& error) {
      throw InputError(std::format("{}: {}", description.declarations.at(name), error.what()));
    }
  }
  for (Parameter& each : description.parameters) {
    each.initial = parameters[each.name];
    if (!decided.contains(each.name)) continue;
    each.initial_integrated = each.initial_software = std::nullopt;
    std::erase_if(description.cross_check.settings,
                  [&](const Setting& setting) { return setting.name == each.name; });
  }
}

}  // namespace

Scene to_scene(Description description) {
  if (!description.default_files.empty()) load_default_files(description);
  return scene_of(std::move(description));
}

}  // namespace app::folder
