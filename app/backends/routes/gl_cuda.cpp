// GL owns the memory. CUDA registers it once, then maps all of it in one call each frame.

#include <tandem/gl.hpp>

#include "backends/cuda/executor.hpp"
#include "backends/gl/stage.hpp"
#include "backends/routes/routes.hpp"

namespace app {
namespace {

tandem::gl::Usage usage_of(const Resource& resource, const Traffic& traffic) {
  if (!traffic.kernel_writes) return tandem::gl::Usage::read_only;
  const bool rewritten = resource.role == Role::output || resource.role == Role::scratch;
  return rewritten && !traffic.kernel_reads && !traffic.drawn_to ? tandem::gl::Usage::write_discard
                                                                 : tandem::gl::Usage::read_write;
}

class GlCuda final : public Backend {
 public:
  GlCuda(gl::Device& device, const Plan& plan, const RunOptions& options)
      : stage_(device, plan, Placement(plan, Memory::cuda), options),
        executor_(tandem::gl::cuda_device().ordinal, stage_) {
    for (const ResourceId id : stage_.placement().shared()) {
      const tandem::gl::Usage usage = usage_of(plan.resources[id], stage_.placement().traffic(id));
      const gl::Object& object = stage_.object(id);
      if (plan.resources[id].kind == Kind::buffer) {
        shared_.add_buffer(id, object.name(), usage);
      } else {
        shared_.add_image(id, object.name(), object.target(), usage);
      }
    }
  }

  ~GlCuda() override {
    executor_.drain();
    stage_.device().try_make_current();
  }

  void run(const Frame& frame) override {
    stage_.begin_frame(frame);
    tandem::gl::Access access(executor_.stream(), shared_.all());
    shared_.bind(access, executor_);
    executor_.launch(frame.dispatches);
    access.end();
    stage_.end_frame(frame);
  }

  Stage& stage() override { return stage_; }

 private:
  cuda::Executor* executor() override { return &executor_; }

  gl::Stage stage_;
  cuda::Executor executor_;
  cuda::SharedSet<tandem::gl::Buffer, tandem::gl::Image> shared_;
};

DeviceTraits open(Devices& devices) {
  tandem::cuda_devices();  // a missing CUDA driver is the more useful reason
  const DeviceTraits& graphics = devices.gl().traits();
  return cuda::traits_of(tandem::gl::cuda_device().ordinal, graphics);
}

}  // namespace

Route gl_cuda_route() {
  return {.name = "gl-cuda",
          .summary = "OpenGL draws, CUDA computes; cudaGraphicsResource, mapped each frame",
          .draws = Api::gl,
          .cuda = true,
          .open = open,
          .create = [](Devices& devices, const Plan& plan,
                       const RunOptions& options) -> std::unique_ptr<Backend> {
            return std::make_unique<GlCuda>(devices.gl(), plan, options);
          }};
}

}  // namespace app
