// Compute shaders run in the command buffer that draws: nothing is handed over.

#include "backends/registry.hpp"
#include "devices/vulkan/renderer.hpp"

namespace app {
namespace {

class VkGlsl final : public Backend {
 public:
  VkGlsl(Devices& devices, const RunSetup& setup)
      : pipelines_(devices.vulkan().pipelines().compute(setup.plan, setup.options.math)),
        renderer_(devices.vulkan(), setup, ResourceLocations(setup.plan, MemorySide::graphics)) {
    if (const std::size_t bytes = report_bytes(setup.plan); bytes != 0) {
      report_buffer_ = renderer_.device().allocator().host_buffer(bytes);
      reports = start_reports(report_buffer_.bytes);
    }
  }

  void run(const Frame& frame) override {
    renderer_.begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches) {
      constexpr std::size_t size = sizeof(BoundsViolation);
      renderer_.dispatch(*pipelines_[dispatch.kernel], dispatch,
                         {report_buffer_.handle, dispatch.kernel * size, size});
    }
    if (!reports.empty()) renderer_.device().queue().record_host_barrier();
    renderer_.end_frame(frame);
  }

  Graphics graphics() override { return &renderer_; }

  Footprint footprint(KernelId id) override {
    const Plan& plan = renderer_.plan();
    const Kernel& kernel = plan.kernels.at(id);
    vulkan::Device& device = renderer_.device();
    Footprint found{
        .shared_bytes =
            ComputeShader(plan, kernel, device.traits(), renderer_.options().math).shared_bytes()};
    if (device.enabled(vk::KHRPipelineExecutablePropertiesExtensionName))
      found.registers = device.pipelines().registers(plan, kernel, renderer_.options().math);
    return found;
  }

 private:
  // These two outlive the renderer, which waits for the frames that use them.
  std::vector<vulkan::SharedPipeline> pipelines_;
  vulkan::OwnBuffer report_buffer_;
  vulkan::Renderer renderer_;
};

}  // namespace

BackendInfo vk_glsl_backend() {
  return {.name = "vk-glsl",
          .summary = "Vulkan draws and computes; pipeline barriers",
          .draws = Api::vulkan,
          .open = [](Devices& devices) { return devices.vulkan().traits(); },
          .probe = require_whole_loops,
          .construct = construct<VkGlsl>,
          .prepare =
              [](Devices& devices, const Plan& plan, const RunOptions& options) {
                return devices.vulkan().pipelines().prepare(plan, options.math);
              }};
}

}  // namespace app
