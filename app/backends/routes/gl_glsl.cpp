// Compute shaders in the context that draws: nothing is handed over.

#include "backends/gl/stage.hpp"
#include "backends/routes/routes.hpp"
#include "compile/shared_memory.hpp"

namespace app {
namespace {

class GlGlsl final : public Backend {
 public:
  GlGlsl(gl::Device& device, const Plan& plan, const RunOptions& options)
      : stage_(device, plan, Placement(plan, Memory::graphics), options) {
    const Target target{Language::gl, options.math, device.traits().subgroups,
                        device.traits().warp_size};
    for (const Kernel& kernel : plan.kernels) {
      programs_.push_back(
          device.compute_program(kernel.pass.label, kernel_source(plan, kernel, target)));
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
          }};
}

}  // namespace app
