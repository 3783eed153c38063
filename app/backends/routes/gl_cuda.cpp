// GL owns the memory. CUDA registers it once, then maps all of it in one call each frame.

#include <tandem/gl.hpp>

#include "backends/routes/gl_with_cuda.hpp"

namespace app {
namespace {

tandem::gl::Usage usage_of(const Resource& resource, const Traffic& traffic) {
  if (!traffic.kernel_writes) return tandem::gl::Usage::read_only;
  const bool rewritten = resource.role == Role::output || resource.role == Role::scratch;
  return rewritten && !traffic.kernel_reads && !traffic.drawn_to ? tandem::gl::Usage::write_discard
                                                                 : tandem::gl::Usage::read_write;
}

class GlCuda final : public GlWithCuda {
 public:
  GlCuda(gl::Device& device, const Plan& plan, const RunOptions& options)
      : GlWithCuda(device, tandem::gl::cuda_device().ordinal, plan, options) {
    for (const ResourceId id : stage().placement().shared()) {
      const tandem::gl::Usage usage = usage_of(plan.resources[id], stage().placement().traffic(id));
      const gl::Object& object = stage().object(id);
      if (plan.resources[id].kind == Kind::buffer) {
        shared_.add_buffer(id, object.name(), usage);
      } else {
        shared_.add_image(id, object.name(), object.target(), usage);
      }
    }
  }

  ~GlCuda() override { settle(); }

  void run(const Frame& frame) override {
    stage().begin_frame(frame);
    tandem::gl::Access access(executor()->stream(), shared_.all());
    shared_.bind(access, *executor());
    executor()->launch(frame.dispatches);
    access.end();
    stage().end_frame(frame);
  }

 private:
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
