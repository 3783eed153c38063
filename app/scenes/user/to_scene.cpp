#include <climits>
#include <memory>
#include <ranges>

#include "data/value_range.hpp"
#include "plan/ready_made.hpp"
#include "scenes/user/description.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app::folder {
namespace {

using enum ArgumentType;

unsigned resolve(const Count& count, const Parameters& parameters) {
  const auto* name = std::get_if<std::string>(&count);
  return name != nullptr ? parameters.count(*name) : std::get<unsigned>(count);
}

/// `owner` names the resource or pass in a message.
Size3 resolve(const Size& size, const Parameters& parameters, Extent viewport,
              const std::string& owner) {
  if (size.axes.empty()) return {viewport.width, viewport.height};
  std::array sides{1U, 1U, 1U};
  std::ranges::transform(size.axes, sides.begin(),
                         [&](const Count& count) { return resolve(count, parameters); });
  if (static_cast<double>(sides[0]) * sides[1] * sides[2] > INT_MAX) {
    throw InputError(std::format("'{}' is {}x{}x{}, but the limit is {} in all", owner, sides[0],
                                 sides[1], sides[2], INT_MAX));
  }
  return {sides[0], sides[1], sides[2]};
}

/// A loaded array decides what "viewport" means, as it decides the size parameters.
Extent viewport_of(const Description& scene, const Setup& setup) {
  for (const ResourceEntry& resource : scene.resources) {
    const auto file = setup.loaded.find(resource.name);
    if (!resource.size.axes.empty() || file == setup.loaded.end()) continue;
    const ArrayShape& shape = file->second.shape;
    return {static_cast<unsigned>(shape.at(1)), static_cast<unsigned>(shape.at(0))};
  }
  return setup.viewport;
}

ArgumentValue typed(ArgumentType type, double value) {
  if (type == f32) return static_cast<float>(value);
  return static_cast<int>(static_cast<std::int64_t>(value));
}

/// Turns the passes into a plan's kernels, and records their dispatches.
class Schedule {
 public:
  Schedule(std::shared_ptr<const Description> scene, const Setup& setup, Plan& plan)
      : scene_(std::move(scene)), viewport_(viewport_of(*scene_, setup)) {
    for (const ResourceEntry& entry : scene_->resources) {
      const Size3 size =
          sizes_.emplace_back(resolve(entry.size, setup.parameters, viewport_, entry.name));
      const ArrayShape all{size.z, size.y, size.x};
      const auto rank = static_cast<std::ptrdiff_t>(entry.size.rank());
      plan.add(Resource{entry.name, entry.kind, entry.format,
                        ArrayShape(all.end() - rank, all.end()), entry.role});
    }
    const bool steps = std::ranges::count(scene_->passes, When::step, &PassEntry::when) != 0;
    plan.work.unit = "threads";
    for (const PassEntry& pass : scene_->passes) {
      const bool workload = pass.when == (steps ? When::step : When::draw);
      add_pass(pass, workload, plan);
      const Size3 threads = resolve(pass.threads, setup.parameters, viewport_, pass.name);
      const double repeats = resolve(pass.repeat, setup.parameters);
      if (workload) plan.work.amount += repeats * threads.x * threads.y * threads.z;
    }
  }

  [[nodiscard]] Extent viewport() const { return viewport_; }

  void record(When when, const FrameInput& input, Frame& frame) const {
    for (const Launch& launch : launches_) {
      const PassEntry& pass = *launch.pass;
      if (pass.when != when) continue;
      const Size3 threads = resolve(pass.threads, input.parameters, viewport_, pass.name);
      const unsigned repeats = resolve(pass.repeat, input.parameters);
      for (unsigned iteration = 0; iteration < repeats; ++iteration) {
        std::vector<ArgumentValue> values;
        values.reserve(pass.arguments.size());
        for (const Value& value : pass.arguments)
          values.push_back(typed(value.type, value.at({input, sizes_, iteration})));
        frame.cover(launch.kernel, threads, values,
                    iteration % 2 == 0 ? std::span<const ResourceId>() : launch.swapped);
      }
      if (repeats % 2 == 0) continue;
      for (const ElementPass& copy : launch.copies) copy.record(frame);
    }
  }

 private:
  struct Launch {
    const PassEntry* pass;
    KernelId kernel = 0;
    /// Odd iterations bind these, in which each swapped resource and its spare change places.
    std::vector<ResourceId> swapped;
    /// After an odd number of swaps, these bring the results back from the spares.
    std::vector<ElementPass> copies;
  };

  ResourceId spare_of(ResourceId id, Plan& plan) {
    if (const auto known = spares_.find(id); known != spares_.end()) return known->second;
    Resource spare = plan.resources[id];
    spare.name = next_name(spare.name);
    spare.role = Role::scratch;
    return spares_[id] = plan.add(std::move(spare));
  }

  void add_pass(const PassEntry& pass, bool workload, Plan& plan) {
    Launch& launch = launches_.emplace_back(&pass);
    Kernel kernel{{pass.name}, pass.kernel, pass.cuda, pass.glsl, pass.block, workload};
    kernel.checked = true;
    if (pass.any_block) kernel.free_axes = static_cast<unsigned>(pass.threads.rank());
    for (const Value& value : pass.arguments)
      kernel.pass.arguments.push_back({value.name, value.type});
    std::vector<ResourceId> swaps;
    for (const auto [id, access] : pass.touches) {
      const std::string& name = scene_->resources[id].name;
      if (access == Access::swap) {
        const ResourceId spare = spare_of(swaps.emplace_back(id), plan);
        kernel.pass.bindings.push_back({name, id, Use::read, {spare}});
        kernel.pass.bindings.push_back({next_name(name), spare, Use::write, {id}});
        launch.swapped.insert(launch.swapped.end(), {spare, id});
      } else {
        constexpr std::array uses{Use::read, Use::write, Use::read_write};
        kernel.pass.bindings.push_back({name, id, uses.at(static_cast<std::size_t>(access))});
        launch.swapped.push_back(id);
      }
    }
    launch.kernel = plan.add(std::move(kernel));
    for (const ResourceId id : swaps) {
      launch.copies.push_back(add_copy(plan, spares_.at(id), id));
      plan.kernels.back().workload = workload;
    }
  }

  std::shared_ptr<const Description> scene_;
  Extent viewport_;
  std::vector<Size3> sizes_;
  std::map<ResourceId, ResourceId> spares_;
  std::vector<Launch> launches_;
};

Plan plan_of(const std::shared_ptr<const Description>& scene, const Setup& setup) {
  Plan plan;
  plan.sources = scene->sources;
  const auto schedule = std::make_shared<const Schedule>(scene, setup, plan);
  const auto draw = add_picture(*scene, schedule->viewport(), plan);
  if (std::ranges::count(scene->passes, When::start, &PassEntry::when) != 0) {
    plan.start = [=](const FrameInput& input, Frame& frame) {
      schedule->record(When::start, input, frame);
    };
  }
  plan.record = [=](const FrameInput& input, Frame& frame) {
    if (input.advance) schedule->record(When::step, input, frame);
    schedule->record(When::draw, input, frame);
    draw(input.camera, frame);
  };
  return plan;
}

void fit(const ResourceEntry& resource, const Array& array, Parameters& parameters) {
  // NumPy's order: the slowest axis first, and the channels last.
  std::vector<Count> expected(resource.size.axes.rbegin(), resource.size.axes.rend());
  if (expected.empty()) expected = {"any height", "any width"};
  if (resource.format.channels > 1) expected.emplace_back(resource.format.channels);

  std::map<std::string, std::size_t> named;
  const auto matches = [&](const Count& count, std::size_t found) {
    const auto* name = std::get_if<std::string>(&count);
    return found == (name != nullptr ? named.try_emplace(*name, found).first->second
                                     : std::get<unsigned>(count));
  };
  if (element_count(array.shape) == 0 || !std::ranges::equal(expected, array.shape, matches)) {
    const auto spell = [](const Count& count) {
      return std::visit([](const auto& value) { return std::format("{}", value); }, count);
    };
    throw InputError(std::format("its shape is {}; expected ({})", to_string(array.shape),
                                 join(expected, ", ", spell)));
  }
  // Only images hold bytes, so they are always colours.
  ValueRange(resource.format.scalar, Bytes::colours).require(array);
  if (resource.size.axes.empty()) return;
  for (const auto& [name, value] : named) parameters.set(name, static_cast<double>(value));
}

std::optional<MissingLanguage> missing_source(const Description& scene,
                                              std::string PassEntry::* native,
                                              std::string_view language) {
  for (const PassEntry& pass : scene.passes) {
    if (pass.kernel.empty() && (pass.*native).empty())
      return MissingLanguage{std::format("the pass '{}' has no {} source", pass.name, language)};
  }
  return std::nullopt;
}

}  // namespace

Scene to_scene(Description description) {
  const auto shared = std::make_shared<const Description>(std::move(description));
  Scene scene{.name = to_valid_utf8(shared->folder.filename()),
              .summary = shared->summary,
              .mouse_help = shared->camera ? "Drag to orbit, scroll to zoom" : "",
              .parameters = shared->parameters,
              .camera = shared->camera,
              .plan = [=](const Setup& setup) { return plan_of(shared, setup); },
              .fit =
                  [=](std::string_view name, const Array& array, Parameters& parameters) {
                    fit(find_named(shared->resources, name, "resource"), array, parameters);
                  },
              .user_info = UserSceneInfo{shared->folder, shared->cross_check,
                                         missing_source(*shared, &PassEntry::cuda, "CUDA"),
                                         missing_source(*shared, &PassEntry::glsl, "GLSL")}};
  for (const ResourceEntry& resource : shared->resources) {
    if (resource.role == Role::state) scene.loadable.push_back(resource.name);
  }
  return scene;
}

}  // namespace app::folder
