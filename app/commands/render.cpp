#include <format>

#include "commands/commands.hpp"
#include "data/npy.hpp"
#include "data/png.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace app {

int render_command(const SceneOptions& options, const RenderOptions& render) {
  const Request request = options.request(*options.scenes().front());
  std::vector<NamedFile> dumps;
  for (const std::string& text : render.dumps)
    require_writable(dumps.emplace_back(parse_named_file(text)).path);
  if (!render.output.empty()) require_writable(render.output);

  Devices devices(options.devices);
  Simulation simulation(
      devices, configure(request, choose_route(options.backend_or_auto(), devices), devices));
  for (const NamedFile& dump : dumps) {
    const Resource& resource = simulation.plan().resources[simulation.find_dumpable(dump.name)];
    if (dump.is_png() && (resource.kind != Kind::image || resource.format.channels != 4)) {
      throw InputError(std::format(
          "'{}' is not a colour image, so it cannot be a PNG; dump it as .npy", dump.name));
    }
  }

  for (std::uint64_t step = 0; step < render.steps; ++step) simulation.step();
  // A frame may draw before it steps, so one more shows the final state.
  simulation.redraw();
  simulation.backend().finish();

  if (!render.output.empty()) write_png(render.output, simulation.read_picture());
  for (const NamedFile& dump : dumps) {
    Array array = simulation.read(dump.name);
    if (dump.is_png()) {
      write_png(dump.path, convert(std::move(array), Scalar::u8, Bytes::colours));
    } else {
      const Scalar scalar = array.scalar == Scalar::f16 ? Scalar::f32 : array.scalar;
      write_npy(dump.path, convert(std::move(array), scalar, Bytes::numbers));
    }
  }
  return devices.log().count() == 0 ? 0 : 1;
}

}  // namespace app
