#include "engine/simulation.hpp"

#include <cmath>
#include <set>

#include "engine/state_transfer.hpp"
#include "scenes/loading.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// Returns a guess at how much slower a frame can get: any parameter may be a loop's length or
/// step.
double possible_slowdown(const Scene& scene, const Parameters& before, const Parameters& after) {
  double factor = 1;
  for (const Parameter& parameter : scene.parameters) {
    if (!parameter.is_number()) continue;
    const double smallest = parameter.values == Values::real ? 1e-6 : 1;
    const double ratio = std::max(std::abs(after[parameter.name]), smallest) /
                         std::max(std::abs(before[parameter.name]), smallest);
    factor *= std::max(ratio, 1 / ratio);
  }
  return factor;
}

/// Tells whether the scene now starts from a default file that is new or has been written since.
bool has_new_default_file(const Configuration& next, const Scene& before) {
  return std::ranges::any_of(next.scene->default_files, [&](const auto& entry) {
    const auto& [name, file] = entry;
    const auto old = before.default_files.find(name);
    return !next.loaded->contains(name) &&
           (old == before.default_files.end() || old->second.path != file.path ||
            old->second.version != file.version);
  });
}

}  // namespace

struct Simulation::Instance {
  DeviceTraits device;
  Plan plan;
  std::any extension;
  std::shared_ptr<ResourceStore> store = std::make_shared<ResourceStore>();
  std::unique_ptr<Backend> backend;
  std::unique_ptr<FrameRunner> runner;
  /// These resources stayed where the previous instance had them.
  std::set<ResourceId> in_place;

  /// Writes what is copied from `previous`, loaded or made on the host. Returns whether that covers
  /// the state.
  bool fill(const Configuration& configuration, const Instance* previous,
            const FrameMonitor& progress) {
    bool complete = true;
    for (ResourceId id = 0; id < plan.resources.size(); ++id) {
      if (in_place.contains(id)) continue;
      const Resource& resource = plan.resources[id];
      const Array* file =
          first_array(*configuration.loaded, configuration.scene->default_files, resource.name);
      if (const auto kept =
              previous != nullptr ? predecessor_of(resource, previous->plan) : std::nullopt) {
        backend->write(id, previous->backend->read(*kept));
      } else if (file != nullptr && file->scalar == resource.format.scalar) {
        backend->write(id, *file);
      } else if (file != nullptr) {
        backend->write(id, convert(*file, resource.format.scalar, meaning_in(resource)));
      } else if (resource.initial) {
        backend->write(id, make_initial(resource, progress));
      } else if (resource.role == Role::state) {
        complete = false;
      }
    }
    return complete;
  }
};

namespace {

void require_loaded_shapes(const Plan& plan, const State& loaded) {
  for (const auto& [name, array] : loaded) {
    const ArrayShape expected = find_named(plan.resources, name, "resource").array_shape();
    if (array.shape != expected) {
      throw InputError(
          std::format("the file for '{}' has shape {}, but the other files and settings make it {}",
                      name, to_string(array.shape), to_string(expected)));
    }
  }
}

}  // namespace

Configuration configure(const Request& request, const BackendInfo& backend_info, Devices& devices) {
  const Scene& scene = *request.scene;
  Parameters parameters(scene.parameters, open_backend(backend_info, devices).device_class);
  for (const Setting& setting : request.settings) parameters.set(setting.name, setting.value);
  for (const auto& [name, array] : *request.loaded) scene.fit(name, array, parameters);
  return {&scene,           &backend_info,   std::move(parameters),
          request.viewport, request.options, request.loaded};
}

Simulation::Simulation(Devices& devices, const Configuration& configuration)
    : camera(configuration.scene->camera.value_or(Camera{})),
      devices_(devices),
      configuration_(configuration),
      instance_(instantiate(configuration, nullptr)) {}

Simulation::Simulation(Simulation& original, const Configuration& configuration)
    : camera(original.camera),
      monitor(original.monitor),
      devices_(original.devices_),
      configuration_(configuration),
      instance_(instantiate(configuration, original.instance_.get())),
      steps_(original.steps_) {}

Simulation::~Simulation() = default;

std::unique_ptr<Simulation::Instance> Simulation::instantiate(const Configuration& configuration,
                                                              Instance* previous, bool may_share) {
  require_language(*configuration.backend_info, *configuration.scene);
  auto made = std::make_unique<Instance>(open_backend(*configuration.backend_info, devices_));
  const State& loaded = *configuration.loaded;
  made->plan = configuration.scene->plan(
      {configuration.parameters, made->device, configuration.viewport, loaded});
  made->extension = attach(configuration.instruments, made->device, made->plan);
  require_loaded_shapes(made->plan, loaded);
  require_fits(made->plan, made->device);
  // After a resize the scene starts afresh, so that the new region has the true start values.
  const bool resized = previous != nullptr && configuration.viewport != configuration_.viewport &&
                       reshapes_state(made->plan, previous->plan);
  Frame start(made->plan, made->device.max_grid);
  if (made->plan.start)
    made->plan.start({configuration.parameters, configuration.scene->camera.value_or(Camera{})},
                     start);
  if (previous != nullptr && may_share) {
    previous->backend->finish();
    previous->backend->take_back();
    const auto kept = keep_in_place(made->plan, previous->plan, start, resized);
    made->store = std::make_shared<ResourceStore>(*previous->store, kept);
    for (const auto [old, id] : kept) made->in_place.insert(id);
  }
  try {
    made->backend = configuration.backend_info->construct(
        devices_, {made->plan, configuration.options, made->store});
  } catch (const CompileError& error) {
    if (configuration.scene->user_info) throw InputError(error.what());
    throw;
  }
  made->runner = std::make_unique<FrameRunner>(*made->backend, made->device);

  const Instance* const copied = resized ? nullptr : previous;
  if (!made->fill(configuration, copied, monitor) && start.commands() != 0) {
    made->runner->run(start, monitor);
    made->backend->finish();
    // The start passes could read what was copied or loaded, but must not replace it.
    made->fill(configuration, copied, monitor);
  }
  for (ResourceId id = 0; resized && id < made->plan.resources.size(); ++id) {
    const std::optional<ResourceId> old = counterpart_of(made->plan.resources[id], previous->plan);
    if (old && !made->in_place.contains(id))
      copy_what_fits(*previous->backend, *old, *made->backend, id);
  }
  ++builds_;
  return made;
}

void Simulation::reconfigure(const Configuration& configuration) {
  const Configuration& now = configuration_;
  const bool edited =
      configuration.scene != now.scene && configuration.scene->is_version_of(*now.scene);
  const bool new_scene = configuration.scene != now.scene && !edited;
  const bool new_camera = new_scene || configuration.scene->camera != now.scene->camera;
  Effect effect = edited && !has_new_default_file(configuration, *now.scene) ? Effect::replan
                  : edited || new_scene || configuration.loaded != now.loaded
                      ? Effect::restart
                      : configuration.parameters.effect_of_change_from(now.parameters);
  if (configuration.backend_info != now.backend_info || configuration.viewport != now.viewport ||
      configuration.options != now.options || configuration.instruments != now.instruments) {
    effect = std::max(effect, Effect::replan);
  }
  if (effect == Effect::live) {
    // Values that make an invalid launch are refused now, while the old ones can still be kept.
    Frame trial(plan(), device().max_grid);
    if (now.scene->user_info) plan().record({configuration.parameters, camera}, trial);
    instance_->runner->expect_slowdown(
        possible_slowdown(*now.scene, now.parameters, configuration.parameters));
  } else {
    instance_ = instantiate(configuration, effect == Effect::replan ? instance_.get() : nullptr,
                            configuration.backend_info == now.backend_info);
  }
  if (effect == Effect::restart) steps_ = 0;
  if (new_camera) camera = configuration.scene->camera.value_or(Camera{});
  configuration_ = configuration;
}

void Simulation::restart() {
  instance_ = instantiate(configuration_, nullptr);
  steps_ = 0;
}

Frame Simulation::record(bool advance, const Pointer& pointer) const {
  Frame frame(plan(), device().max_grid);
  plan().record({configuration_.parameters, camera, pointer, steps_, advance}, frame);
  return frame;
}

void Simulation::run(const Frame& frame, bool advance) {
  instance_->runner->run(frame, monitor);
  if (advance) ++steps_;
  backend().require_in_bounds();
}

std::vector<std::string> Simulation::dumpable() const {
  std::vector<std::string> names;
  for (const Resource& resource : plan().resources) {
    if (resource.role == Role::state || resource.role == Role::output)
      names.push_back(resource.name);
  }
  return names;
}

ResourceId Simulation::find_dumpable(std::string_view name) const {
  const std::vector<std::string> names = dumpable();
  if (std::ranges::count(names, name) == 0) {
    throw InputError(std::format("{} has no resource '{}'; choose from: {}",
                                 configuration_.scene->name, name, join(names, ", ")));
  }
  return static_cast<ResourceId>(&find_named(plan().resources, name, "resource") -
                                 plan().resources.data());
}

std::size_t Simulation::kept_in_place() const { return instance_->in_place.size(); }

const Plan& Simulation::plan() const { return instance_->plan; }

const std::any& Simulation::extension() const { return instance_->extension; }

const DeviceTraits& Simulation::device() const { return instance_->device; }

Backend& Simulation::backend() { return *instance_->backend; }

}  // namespace app
