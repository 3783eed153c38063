#include "engine/ahead.hpp"

#include "backends/cuda/device.hpp"
#include "compile/compilers.hpp"
#include "scenes/scenes.hpp"

namespace app {
namespace {

/// Of the chosen GPU, or else the first. A route that takes another one compiles for itself.
int likely_architecture(const Devices& devices) {
  int ordinal = 0;
  for (const tandem::CudaDevice& device : tandem::cuda_devices()) {
    if (device.uuid == devices.chosen()) ordinal = device.ordinal;
  }
  return cuda::architecture_of(ordinal);
}

}  // namespace

void CompileAhead::add(const Route& route, const Plan& plan, const RunOptions& options) {
  std::erase_if(cuda_jobs_, [](const auto& entry) { return entry.second.ready(); });
  if (route.prepare != nullptr) route.prepare(devices_, plan, options);
  if (!route.cuda) return;
  for (const Kernel& kernel : plan.kernels) {
    const std::string source = kernel_source(plan, kernel, {Language::cuda, options.math});
    if (cuda_jobs_.contains(source)) continue;
    cuda_jobs_.try_emplace(
        source,
        [source, label = kernel.pass.label, architecture = likely_architecture(devices_),
         math = options.math] { compile_cuda(label, source, architecture, math); },
        Urgency::ahead);
  }
}

void CompileAhead::add_built_in_scenes(const Simulation& running) {
  const Configuration& now = running.configuration();
  const DeviceTraits& device = running.device();
  if (device.device_class == DeviceClass::software ||
      std::exchange(scenes_added_for_, now.route) == now.route)
    return;
  for (const Scene& scene : built_in_scenes()) {
    const Parameters defaults(scene.parameters, device.device_class);
    add(*now.route, scene.plan({defaults, device, now.viewport, {}}), now.options);
  }
}

}  // namespace app
