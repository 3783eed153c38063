#include <iostream>

#include "commands/commands.hpp"
#include "commands/output_writer.hpp"
#include "scenes/view/loader.hpp"
#include "support/text.hpp"
#include "ui/recovery/loss_handler.hpp"
#include "ui/recovery/restart.hpp"

namespace app {
namespace {

using namespace std::chrono_literals;

view::FileRequest request_of(const ViewOptions& view) {
  view::FileRequest request;
  for (const std::string& file : view.files)
    request.files.emplace_back(file == "-" ? "/dev/stdin" : file);
  const auto* kind = std::ranges::find(view::kind_names, view.kind);
  if (kind != view::kind_names.end())
    request.kind = static_cast<view::ViewKind>(kind - view::kind_names.begin());
  return request;
}

Output checked_output(const std::string& typed, const view::FileRequest& request) {
  Output output("", typed);
  if (output.has_many_frames())
    throw InputError(output.option + ": view saves one picture; end the name with .png or .jpg");
  std::vector<NamedFile> inputs;
  inputs.reserve(request.files.size());
  for (const std::filesystem::path& file : request.files)
    inputs.push_back({"a file to view", file});
  require_separate_outputs({output}, inputs, {});
  return output;
}

/// Prints the progress of a long reading every few seconds.
view::OpenedFiles wait_for_files(view::Loader& loader, const DeviceTraits& device) {
  for (double next_report = 3;; loader.wait(20ms)) {
    if (std::optional<view::OpenedFiles> opened = loader.take(device)) return std::move(*opened);
    const auto progress = loader.progress();
    if (!progress || progress->seconds < next_report) continue;
    next_report += 3;
    std::cerr << std::format("tandem: reading, {:.0f}% done\n", 100 * progress->share_done);
  }
}

}  // namespace

int save_view(const SceneOptions& options, const ViewOptions& view, view::Loader& loader) {
  const Output output = checked_output(view.output, loader.request());
  SceneOptions without_settings = options;
  without_settings.settings.clear();
  const Scene empty = view::empty_scene(loader.request());
  Request request = without_settings.request(empty);

  // The device opens while the files are read.
  StartupTimeout startup_timeout;
  Devices devices(options.devices);
  const DeviceLossHandler recovery([&](const DeviceLoss& fault) {
    if (options.backend_or_auto() == "auto")
      restart_on_another_backend(fault, restart_info().lost_backends);
  });
  const BackendInfo& backend_info = choose_backend(options.backend_or_auto(), devices, &empty);
  view::OpenedFiles opened = wait_for_files(loader, open_backend(backend_info, devices));
  for (const auto* lines : {&opened.notes, &opened.titles}) {
    for (const std::string& line : *lines) std::cerr << "tandem: " << line << '\n';
  }
  Scene& scene = opened.scene;
  if (!view.camera.empty()) {
    scene.camera = with_view(scene.camera.value_or(Camera{}), view.camera);
    // The files may differ in scale, so the distance is relative to each one's size.
    scene.camera->absolute_distance = false;
  }
  request.scene = &scene;
  request.settings = view::parse_settings(scene, options.settings);

  Simulation simulation(devices, configure(request, backend_info, devices));
  startup_timeout.pass(simulation);
  OutputWriter writer(simulation, output, 0);
  simulation.redraw();
  writer.save();
  writer.finish();
  return devices.log().count() == 0 ? 0 : 1;
}

int view_command(const SceneOptions& options, const ViewOptions& view) {
  if (view.port && !view.output.empty()) throw InputError("--serve excludes --output");
  const auto loader = std::make_shared<view::Loader>(request_of(view), view.output.empty());
  // A file with a bad header is refused before any device or window opens.
  loader->wait(30ms);
  return view.output.empty() ? view_in_window(options, view, loader)
                             : save_view(options, view, *loader);
}

}  // namespace app
