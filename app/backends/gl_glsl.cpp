// Compute shaders run in the context that draws: nothing is handed over.

#include "backends/registry.hpp"
#include "devices/gl/renderer.hpp"

namespace app {
namespace {

class GlGlsl final : public Backend {
 public:
  GlGlsl(Devices& devices, const RunSetup& setup)
      : renderer_(devices.gl(), setup, ResourceLocations(setup.plan, MemorySide::graphics)),
        programs_(devices.gl().programs().compute(setup.plan, setup.options.math)) {
    if (const std::size_t bytes = report_bytes(setup.plan); bytes != 0)
      reports =
          start_reports(allocate_mapped(report_buffer_, bytes, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT));
  }

  ~GlGlsl() override { renderer_.device().try_make_current(); }

  void run(const Frame& frame) override {
    renderer_.begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches) {
      if (const Kernel& kernel = renderer_.plan().kernels[dispatch.kernel]; kernel.checked) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER,
                          count_bindings(renderer_.plan(), kernel.pass.bindings, Kind::buffer),
                          report_buffer_.name(),
                          static_cast<GLintptr>(dispatch.kernel * sizeof(BoundsViolation)),
                          sizeof(BoundsViolation));
      }
      renderer_.dispatch(programs_[dispatch.kernel]->name(), dispatch);
    }
    renderer_.end_frame(frame);
  }

  Graphics graphics() override { return &renderer_; }

  Footprint footprint(KernelId id) override {
    const Plan& plan = renderer_.plan();
    const ComputeShader shader(plan, plan.kernels.at(id), renderer_.device().traits(),
                               renderer_.options().math);
    return {.shared_bytes = shader.shared_bytes()};
  }

 private:
  gl::Renderer renderer_;
  std::vector<std::shared_ptr<gl::Program>> programs_;
  gl::Object report_buffer_{GL_BUFFER};
};

}  // namespace

BackendInfo gl_glsl_backend() {
  return {.name = "gl-glsl",
          .summary = "OpenGL draws and computes; memory barriers",
          .draws = Api::gl,
          .open = [](Devices& devices) { return devices.gl().traits(); },
          .probe = require_whole_loops,
          .construct = construct<GlGlsl>,
          .prepare =
              [](Devices& devices, const Plan& plan, const RunOptions& options) {
                return devices.gl().programs().prepare(plan, options.math);
              }};
}

}  // namespace app
