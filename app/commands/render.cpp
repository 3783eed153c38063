#include <chrono>
#include <format>

#include "commands/commands.hpp"
#include "data/npy.hpp"
#include "data/picture_queue.hpp"
#include "data/png.hpp"
#include "data/sequence.hpp"
#include "engine/loading.hpp"
#include "engine/recovery.hpp"
#include "faults/relaunch.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace app {
namespace {

void require_output(const std::filesystem::path& path) {
  if (file_type(path) == FileType::jpeg)
    throw InputError(std::format("cannot write '{}': pictures are saved as PNG", path.string()));
  require_writable(path);
}

bool is_png(const NamedFile& file) { return file_type(file.path) == FileType::png; }

void write_dump(Simulation& simulation, const NamedFile& dump) {
  if (is_png(dump))
    return write_png(dump.path, convert(simulation.read(dump.name), Scalar::u8, Bytes::colours));
  const ResourceId id = simulation.find_dumpable(dump.name);
  const Resource& resource = simulation.plan().resources[id];
  const Scalar scalar = resource.format.scalar;
  write_npy(dump.path, resource.array_shape(), scalar, scalar == Scalar::f16 ? Scalar::f32 : scalar,
            [&](const Sink& sink) { simulation.backend().read_in_parts(id, sink); });
}

}  // namespace

int render_command(const SceneOptions& options, const RenderOptions& render) {
  Request request = options.request(*options.scenes().front());
  std::vector<NamedFile> dumps;
  for (const std::string& text : render.dumps)
    require_output(dumps.emplace_back(parse_named_file(text)).path);
  const std::optional<Sequence> sequence = Sequence::parse(render.output);
  const std::string last_picture = sequence ? sequence->name(render.steps) : render.output;
  if (!last_picture.empty()) require_output(last_picture);

  Probation probation;
  Devices devices(options.devices);
  const Route& route = choose_route(options.backend_or_auto(), devices, request.scene);
  const FaultHandler recovery([&](const Fault& fault) {
    if (options.backend_or_auto() == "auto") carry_on_elsewhere(fault, aftermath().lost_backends);
  });
  Simulation simulation(devices, configure(request, route, devices));
  probation.pass(simulation);
  // The device has them now.
  request.loaded.reset();
  simulation.forget_loaded();
  bool only_state = last_picture.empty() && !dumps.empty();
  for (const NamedFile& dump : dumps) {
    const Resource& resource = simulation.plan().resources[simulation.find_dumpable(dump.name)];
    only_state &= resource.role == Role::state;
    const bool colours =
        resource.kind == Kind::image && resource.shape.size() == 2 && resource.format.channels == 4;
    if (is_png(dump) && !colours) {
      throw InputError(std::format(
          "'{}' is not a colour image, so it cannot be a PNG; dump it as .npy", dump.name));
    }
  }

  const auto start = std::chrono::steady_clock::now();
  PictureQueue pictures;
  // A frame may draw before it steps, so it takes one more to show the state.
  for (std::uint64_t step = 1; step <= render.steps; ++step) {
    simulation.step();
    if (!sequence || step == render.steps) continue;
    simulation.redraw();
    pictures.add(sequence->name(step), simulation.read_picture());
  }
  pictures.finish();
  if (!only_state) simulation.redraw();
  simulation.backend().finish();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  if (render.steps > 1) {
    std::cerr << std::format("tandem: {} steps in {:.2f} s, {:.1f} us each\n", render.steps,
                             took.count(), 1e6 * took.count() / static_cast<double>(render.steps));
  }

  if (!last_picture.empty()) write_png(last_picture, simulation.read_picture());
  for (const NamedFile& dump : dumps) write_dump(simulation, dump);
  return devices.log().count() == 0 ? 0 : 1;
}

}  // namespace app
