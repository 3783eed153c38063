#include <chrono>
#include <format>

#include "commands/commands.hpp"
#include "commands/outputs.hpp"
#include "data/non_finite.hpp"
#include "data/npy.hpp"
#include "data/picture_queue.hpp"
#include "engine/recovery.hpp"
#include "faults/relaunch.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

std::vector<Output> checked_outputs(const SceneOptions& options, const RenderOptions& render) {
  std::vector<Output> outputs;
  if (!render.output.empty()) outputs.emplace_back("", render.output);
  for (const std::string& text : render.dumps) {
    const NamedFile dump = parse_named_file(text);
    outputs.emplace_back(dump.name, dump.path);
  }
  require_separate_outputs(outputs, options.files_to_load(), render.steps);
  return outputs;
}

ResourceId resource_of(const Simulation& simulation, const Output& output) {
  return output.resource.empty() ? simulation.plan().display
                                 : simulation.find_dumpable(output.resource);
}

void require_suitable_format(const Simulation& simulation, const Output& output) {
  const Resource& resource = simulation.plan().resources[resource_of(simulation, output)];
  const bool colors =
      resource.kind == Kind::image && resource.shape.size() == 2 && resource.format.channels == 4;
  if (output.type != FileType::npy && !colors) {
    throw InputError(
        std::format("'{}' is not a colour image, so it cannot be a PNG or JPEG; dump it as .npy",
                    resource.name));
  }
}

/// Whether the output shows something that only a frame's draws make.
bool needs_drawing(const Simulation& simulation, const Output& output) {
  return output.resource.empty() ||
         simulation.plan().resources[resource_of(simulation, output)].role != Role::state;
}

void save(Simulation& simulation, const Output& output, PictureQueue& pictures) {
  const std::filesystem::path path = output.path_at(simulation.steps());
  const ResourceId id = resource_of(simulation, output);
  if (output.type != FileType::npy) {
    return pictures.add(path, output.type,
                        convert(simulation.backend().read(id), Scalar::u8, Bytes::colours));
  }
  const Resource& resource = simulation.plan().resources[id];
  const Scalar scalar = resource.format.scalar;
  write_npy(path, resource.array_shape(), scalar, scalar == Scalar::f16 ? Scalar::f32 : scalar,
            [&](const Sink& sink) { simulation.backend().read_in_parts(id, sink); });
}

/// A run that has diverged still gives a picture and files, so nothing else would tell of it.
void report_non_finite(Simulation& simulation) {
  for (const std::string& name : simulation.dumpable()) {
    const ResourceId id = simulation.find_dumpable(name);
    const Scalar scalar = simulation.plan().resources[id].format.scalar;
    if (scalar != Scalar::f32 && scalar != Scalar::f16) continue;
    NonFiniteCount count;
    simulation.backend().read_in_parts(id, [&](auto bytes) { count.add(bytes, scalar); });
    if (count.nans + count.infinities == 0) continue;
    std::cerr << std::format("tandem: after step {}, '{}' holds {}\n", simulation.steps(), name,
                             count.description());
  }
}

void report_unused_size(const Simulation& simulation) {
  const Extent picture = simulation.plan().resources[simulation.plan().display].extent();
  if (picture == simulation.configuration().viewport) return;
  std::cerr << std::format(
      "tandem: the picture is {}x{}, since the scene or a loaded file sets its size, not --size\n",
      picture.width, picture.height);
}

}  // namespace

int render_command(const SceneOptions& options, const RenderOptions& render) {
  const Scene& scene = *options.scenes().front();
  const std::vector<Output> outputs = checked_outputs(options, render);

  Probation probation;
  Devices devices(options.devices);
  const Route* chosen = nullptr;
  const auto route = [&]() -> const Route& {
    if (chosen == nullptr) chosen = &choose_route(options.backend_or_auto(), devices, &scene);
    return *chosen;
  };
  Request request = options.request(scene, [&] { return open_route(route(), devices); });
  route();
  const FaultHandler recovery([&](const Fault& fault) {
    if (options.backend_or_auto() == "auto") carry_on_elsewhere(fault, aftermath().lost_backends);
  });
  Simulation simulation(devices, configure(request, route(), devices));
  probation.pass(simulation);
  // The device has them now.
  request.loaded.reset();
  simulation.forget_loaded();
  bool draw_each_step = false;
  bool draw_last_step = outputs.empty();
  for (const Output& output : outputs) {
    require_suitable_format(simulation, output);
    draw_each_step |= output.sequence && needs_drawing(simulation, output);
    draw_last_step |= needs_drawing(simulation, output);
  }
  if (!options.size.empty() && !render.output.empty()) report_unused_size(simulation);

  const auto start = std::chrono::steady_clock::now();
  PictureQueue pictures;
  // A frame may draw before it steps, so it takes one more to show the state.
  for (std::uint64_t step = 1; step <= render.steps; ++step) {
    simulation.step();
    if (step == render.steps) break;
    if (draw_each_step) simulation.redraw();
    for (const Output& output : outputs) {
      if (output.sequence) save(simulation, output, pictures);
    }
  }
  pictures.finish();
  if (draw_last_step) simulation.redraw();
  simulation.backend().finish();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  if (render.steps > 1) {
    std::cerr << std::format("tandem: {} steps in {:.2f} s, {:.1f} us each\n", render.steps,
                             took.count(), 1e6 * took.count() / static_cast<double>(render.steps));
  }

  for (const Output& output : outputs) save(simulation, output, pictures);
  pictures.finish();
  report_non_finite(simulation);
  return devices.log().count() == 0 ? 0 : 1;
}

}  // namespace app
