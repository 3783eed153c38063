// GL owns the memory. CUDA registers it once, then maps all of it in one call each frame.

#include <tandem/gl.hpp>

#include "backends/routes/gl_with_cuda.hpp"

namespace app {
namespace {

using tandem::gl::Usage;

Usage usage_of(const Resource& resource, const Traffic& traffic) {
  if (!traffic.kernel_writes) return Usage::read_only;
  const bool rewritten = resource.role == Role::output || resource.role == Role::scratch;
  return rewritten && !traffic.kernel_reads && !traffic.drawn_to ? Usage::write_discard
                                                                 : Usage::read_write;
}

class GlCuda final : public GlWithCuda {
 public:
  GlCuda(gl::Device& device, const Plan& plan, const RunOptions& options)
      : GlWithCuda(device, tandem::gl::cuda_device().ordinal, plan, options) {
    register_shared();
  }

  ~GlCuda() override { settle(); }

  void run(const Frame& frame) override {
    allow_discarding(frame.position.first && frame.position.last);
    stage().begin_frame(frame);
    tandem::gl::Access access(executor()->stream(), shared_.all());
    shared_.bind(access, *executor());
    executor()->launch(frame.dispatches);
    access.end();
    stage().end_frame(frame);
  }

 private:
  /// Each part of a frame maps the resources again, which must keep what earlier parts wrote.
  void allow_discarding(bool allowed) {
    if (std::exchange(discarding_, allowed) == allowed || !any_discardable_) return;
    finish();
    register_shared();
  }

  void register_shared() {
    shared_ = {};
    for (const ResourceId id : stage().placement().shared()) {
      const Resource& resource = stage().plan().resources[id];
      Usage usage = usage_of(resource, stage().placement().traffic(id));
      any_discardable_ |= usage == Usage::write_discard;
      if (usage == Usage::write_discard && !discarding_) usage = Usage::read_write;
      const gl::Object& object = stage().object(id);
      if (resource.kind == Kind::buffer) {
        shared_.add_buffer(id, object.name(), usage);
      } else {
        shared_.add_image(id, object.name(), object.target(), usage);
      }
    }
  }

  cuda::SharedSet<tandem::gl::Buffer, tandem::gl::Image> shared_;
  bool discarding_ = false;
  bool any_discardable_ = false;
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
