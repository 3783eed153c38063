// Compute shaders in the context that draws: nothing is handed over.

#include "backends/gl/stage.hpp"
#include "backends/routes/routes.hpp"
#include "compile/shared_memory.hpp"

namespace app {
namespace {

std::string source_of(const Plan& plan, const Kernel& kernel, const gl::Device& device,
                      const RunOptions& options) {
  const DeviceTraits& traits = device.traits();
  return kernel_source(plan, kernel,
                       {Language::gl, options.math, traits.subgroups, traits.warp_size});
}

bool prepare(Devices& devices, const Plan& plan, const RunOptions& options) {
  bool ready = true;
  for (const Kernel& kernel : plan.kernels)
    ready &= devices.gl().programs().prepare(source_of(plan, kernel, devices.gl(), options));
  return ready;
}

class GlGlsl final : public Backend {
 public:
  GlGlsl(gl::Device& device, const Plan& plan, const RunOptions& options)
      : stage_(device, plan, Placement(plan, Memory::graphics), options) {
    for (const Kernel& kernel : plan.kernels)
      device.programs().start(source_of(plan, kernel, device, options));
    for (const Kernel& kernel : plan.kernels) {
      programs_.push_back(
          device.programs().compute(kernel.pass.label, source_of(plan, kernel, device, options)));
    }
  }

  void run(const Frame& frame) override {
    stage_.begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches)
      stage_.dispatch(programs_[dispatch.kernel], dispatch);
    stage_.end_frame(frame);
  }

  Stage& stage() override { return stage_; }

  Footprint footprint(KernelId id) override {
    const Plan& plan = stage_.plan();
    return {.shared_bytes = glsl_shared_bytes(plan, plan.kernels.at(id), stage_.device().traits())};
  }

 private:
  gl::Stage stage_;
  std::vector<GLuint> programs_;
};

}  // namespace

Route gl_glsl_route() {
  return {.name = "gl-glsl",
          .summary = "OpenGL draws and computes; memory barriers",
          .draws = Api::gl,
          .open = [](Devices& devices) { return devices.gl().traits(); },
          .create = [](Devices& devices, const Plan& plan,
                       const RunOptions& options) -> std::unique_ptr<Backend> {
            return std::make_unique<GlGlsl>(devices.gl(), plan, options);
          },
          .prepare = prepare};
}

}  // namespace app
