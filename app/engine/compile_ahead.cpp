#include "engine/compile_ahead.hpp"

#include "compile/compilers.hpp"
#include "devices/cuda/device.hpp"
#include "scenes/builtin/scenes.hpp"

namespace app {
namespace {

/// Returns the compute capability of the chosen GPU, or else of the first. A backend that takes
/// another one compiles for itself.
int likely_architecture(const Devices& devices) {
  int ordinal = 0;
  for (const tandem::CudaDevice& device : tandem::cuda_devices()) {
    if (device.uuid == devices.chosen()) ordinal = device.ordinal;
  }
  return cuda::architecture_of(ordinal);
}

}  // namespace

void CompileAhead::add(const BackendInfo& backend_info, const Plan& plan,
                       const RunOptions& options) {
  std::erase_if(cuda_jobs_, [](const auto& entry) { return entry.second.ready(); });
  if (backend_info.prepare != nullptr) backend_info.prepare(devices_, plan, options);
  if (!backend_info.cuda) return;
  for (const Kernel& kernel : plan.kernels) {
    if (is_users_native(kernel)) continue;  // Opening its scene has compiled it.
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
      std::exchange(scenes_added_for_, now.backend_info) == now.backend_info)
    return;
  for (const Scene& scene : built_in_scenes()) {
    const Parameters defaults(scene.parameters, device.device_class);
    add(*now.backend_info, scene.plan({defaults, device, now.viewport, {}}), now.options);
  }
}

}  // namespace app
