#include "engine/simulation.hpp"

#include <cmath>

#include "engine/loading.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// Copies the elements whose indices exist in both arrays, which have the same type and rank.
void copy_overlap(std::span<const std::byte> from, std::span<const std::size_t> from_shape,
                  std::span<std::byte> to, std::span<const std::size_t> to_shape) {
  if (std::ranges::equal(from_shape.subspan(1), to_shape.subspan(1))) {
    std::ranges::copy(from.first(std::min(from.size(), to.size())), to.begin());
    return;
  }
  const std::size_t from_stride = from.size() / from_shape[0];
  const std::size_t to_stride = to.size() / to_shape[0];
  for (std::size_t i = 0; i < std::min(from_shape[0], to_shape[0]); ++i) {
    copy_overlap(from.subspan(i * from_stride, from_stride), from_shape.subspan(1),
                 to.subspan(i * to_stride, to_stride), to_shape.subspan(1));
  }
}

/// A guess at how much slower a frame can get: any parameter may be a loop's length or step.
double possible_slowdown(const Scene& scene, const Parameters& before, const Parameters& after) {
  double factor = 1;
  for (const Parameter& parameter : scene.parameters) {
    const double smallest = parameter.values == Values::real ? 1e-6 : 1;
    const double ratio = std::max(std::abs(after[parameter.name]), smallest) /
                         std::max(std::abs(before[parameter.name]), smallest);
    factor *= std::max(ratio, 1 / ratio);
  }
  return factor;
}

}  // namespace

struct Simulation::Instance {
  DeviceTraits device;
  Plan plan;
  std::unique_ptr<Backend> backend;
  std::unique_ptr<FrameRunner> runner;

  /// The resource that can pass its contents on to `next`, or some of them if its shape differs.
  [[nodiscard]] std::optional<ResourceId> counterpart_of(const Resource& next) const {
    for (ResourceId id = 0; id < plan.resources.size(); ++id) {
      const Resource& own = plan.resources[id];
      const bool lasts = own.role == Role::state || own.role == Role::constant;
      if (lasts && own.name == next.name && own.format == next.format &&
          own.shape.size() == next.shape.size())
        return id;
    }
    return std::nullopt;
  }

  /// The same, if the shapes are equal.
  [[nodiscard]] std::optional<ResourceId> predecessor_of(const Resource& next) const {
    const std::optional<ResourceId> id = counterpart_of(next);
    return id && plan.resources[*id].shape == next.shape ? id : std::nullopt;
  }

  [[nodiscard]] bool reshapes_state_of(const Instance& previous) const {
    return std::ranges::any_of(plan.resources, [&](const Resource& resource) {
      return resource.role == Role::state && previous.counterpart_of(resource) &&
             !previous.predecessor_of(resource);
    });
  }

  /// Writes what is kept, loaded or made on the host. Returns whether that covers the state.
  bool fill(const State& loaded, const Instance* previous, const FrameMonitor& monitor) {
    bool complete = true;
    for (ResourceId id = 0; id < plan.resources.size(); ++id) {
      const Resource& resource = plan.resources[id];
      const auto file = loaded.find(resource.name);
      if (const auto kept =
              previous != nullptr ? previous->predecessor_of(resource) : std::nullopt) {
        backend->write(id, previous->backend->read(*kept));
      } else if (file != loaded.end() && file->second.scalar == resource.format.scalar) {
        backend->write(id, file->second);
      } else if (file != loaded.end()) {
        backend->write(id, convert(file->second, resource.format.scalar, meaning_in(resource)));
      } else if (resource.initial) {
        backend->write(id, make_initial(resource, monitor));
      } else if (resource.role == Role::state) {
        complete = false;
      }
    }
    return complete;
  }

  /// Writes as much of the previous state as fits over this one.
  void keep_what_fits(const Instance& previous) {
    for (ResourceId id = 0; id < plan.resources.size(); ++id) {
      const std::optional<ResourceId> kept = previous.counterpart_of(plan.resources[id]);
      if (!kept) continue;
      Array array = backend->read(id);
      const Array old = previous.backend->read(*kept);
      copy_overlap(old.bytes, old.shape, array.bytes, array.shape);
      backend->write(id, array);
    }
  }
};

namespace {

void require_loaded_shapes(const Plan& plan, const State& loaded) {
  for (const auto& [name, array] : loaded) {
    const Shape expected = find_named(plan.resources, name, "resource").array_shape();
    if (array.shape != expected) {
      throw InputError(
          std::format("the file for '{}' has shape {}, but the other files and settings make it {}",
                      name, to_string(array.shape), to_string(expected)));
    }
  }
}

}  // namespace

Configuration configure(const Request& request, const Route& route, Devices& devices) {
  const Scene& scene = *request.scene;
  Parameters parameters(scene.parameters, open_route(route, devices).device_class);
  for (const Setting& setting : request.settings) parameters.set(setting.name, setting.value);
  for (const auto& [name, array] : *request.loaded) scene.fit(name, array, parameters);
  return {&scene, &route, std::move(parameters), request.viewport, request.options, request.loaded};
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
                                                              Instance* previous) {
  require_language(*configuration.route, *configuration.scene);
  auto made = std::make_unique<Instance>(open_route(*configuration.route, devices_));
  const State& loaded = *configuration.loaded;
  made->plan = configuration.scene->plan(
      {configuration.parameters, made->device, configuration.viewport, loaded});
  attach(configuration.instruments, made->device, made->plan);
  require_loaded_shapes(made->plan, loaded);
  require_fits(made->plan, made->device);
  try {
    made->backend = configuration.route->create(devices_, made->plan, configuration.options);
  } catch (const CompileError& error) {
    if (configuration.scene->origin) throw InputError(error.what());
    throw;
  }
  made->runner = std::make_unique<FrameRunner>(*made->backend, made->device);

  // After a resize the scene starts afresh, so that the new region has the true start values.
  const bool resized = previous != nullptr && configuration.viewport != configuration_.viewport &&
                       made->reshapes_state_of(*previous);
  const Instance* const kept = resized ? nullptr : previous;
  const bool complete = made->fill(loaded, kept, monitor);
  if (made->plan.start && !complete) {
    Frame frame(made->plan, made->device.max_grid);
    made->plan.start({configuration.parameters, configuration.scene->camera.value_or(Camera{})},
                     frame);
    made->runner->run(frame, monitor);
    made->backend->finish();
    // The start passes could read what was kept or loaded, but must not replace it.
    made->fill(loaded, kept, monitor);
  }
  if (resized) made->keep_what_fits(*previous);
  ++builds_;
  return made;
}

void Simulation::reconfigure(const Configuration& configuration) {
  const Configuration& now = configuration_;
  const bool edited =
      configuration.scene != now.scene && configuration.scene->is_version_of(*now.scene);
  const bool new_scene = configuration.scene != now.scene && !edited;
  const bool new_camera = new_scene || configuration.scene->camera != now.scene->camera;
  Effect effect = edited ? Effect::replan
                  : new_scene || configuration.loaded != now.loaded
                      ? Effect::restart
                      : configuration.parameters.effect_of_change_from(now.parameters);
  if (configuration.route != now.route || configuration.viewport != now.viewport ||
      configuration.options != now.options || configuration.instruments != now.instruments) {
    effect = std::max(effect, Effect::replan);
  }
  if (effect == Effect::live) {
    instance_->runner->expect_slowdown(
        possible_slowdown(*now.scene, now.parameters, configuration.parameters));
  } else {
    instance_ = instantiate(configuration, effect == Effect::replan ? instance_.get() : nullptr);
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

const Plan& Simulation::plan() const { return instance_->plan; }

const DeviceTraits& Simulation::device() const { return instance_->device; }

Backend& Simulation::backend() { return *instance_->backend; }

}  // namespace app
