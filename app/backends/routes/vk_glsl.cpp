// Compute shaders in the command buffer that draws: nothing is handed over.

#include "backends/routes/routes.hpp"
#include "backends/vulkan/stage.hpp"
#include "compile/shared_memory.hpp"

namespace app {
namespace {

class VkGlsl final : public Backend {
 public:
  VkGlsl(vulkan::Device& device, const Plan& plan, const RunOptions& options)
      : stage_(device, plan, Placement(plan, Memory::graphics), options) {
    for (const Kernel& kernel : plan.kernels)
      pipelines_.push_back(&device.pipelines().compute(plan, kernel, options.math));
  }

  void run(const Frame& frame) override {
    stage_.begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches)
      stage_.dispatch(*pipelines_[dispatch.kernel], dispatch);
    stage_.end_frame(frame);
  }

  Stage& stage() override { return stage_; }

  Footprint footprint(KernelId id) override {
    const Plan& plan = stage_.plan();
    const Kernel& kernel = plan.kernels.at(id);
    vulkan::Device& device = stage_.device();
    Footprint found{.shared_bytes = glsl_shared_bytes(plan, kernel, device.traits())};
    if (device.enabled(vk::KHRPipelineExecutablePropertiesExtensionName))
      found.registers = device.pipelines().registers(plan, kernel, stage_.options().math);
    return found;
  }

 private:
  vulkan::Stage stage_;
  std::vector<const vulkan::Pipeline*> pipelines_;
};

bool prepare(Devices& devices, const Plan& plan, const RunOptions& options) {
  bool ready = true;
  for (const Kernel& kernel : plan.kernels)
    ready &= devices.vulkan().pipelines().prepare(plan, kernel, options.math);
  return ready;
}

}  // namespace

Route vk_glsl_route() {
  return {.name = "vk-glsl",
          .summary = "Vulkan draws and computes; pipeline barriers",
          .draws = Api::vulkan,
          .open = [](Devices& devices) { return devices.vulkan().traits(); },
          .create = [](Devices& devices, const Plan& plan,
                       const RunOptions& options) -> std::unique_ptr<Backend> {
            prepare(devices, plan, options);  // all kernels at once
            return std::make_unique<VkGlsl>(devices.vulkan(), plan, options);
          },
          .prepare = prepare};
}

}  // namespace app
