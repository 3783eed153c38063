// GL owns the memory. CUDA registers it once, then maps all of it in one call each frame.

#include <tandem/gl.hpp>

#include "backends/gl_with_cuda.hpp"
#include "backends/shared_set.hpp"

namespace app {
namespace {

using tandem::gl::Usage;

Usage usage_of(const Resource& resource, const Accessors& accessors) {
  if (!accessors.kernel_writes) return Usage::read_only;
  return !resource.persists() && !accessors.kernel_reads && !accessors.drawn_to
             ? Usage::write_discard
             : Usage::read_write;
}

class GlCuda final : public GlWithCuda {
 public:
  GlCuda(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.gl(), cuda_ordinal_of_gl(devices), setup), store_(setup.store) {
    register_shared();
  }

  ~GlCuda() override { drain(); }

  void run(const Frame& frame) override {
    allow_discarding(frame.position.first && frame.position.last);
    gl_renderer().begin_frame(frame);
    tandem::gl::Access access(executor().stream(), shared_.all());
    shared_.launch(access, executor(), frame.dispatches);
    gl_renderer().end_frame(frame);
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
    for (const ResourceId id : gl_renderer().locations().shared()) {
      const Resource& resource = gl_renderer().plan().resources[id];
      Usage usage = usage_of(resource, gl_renderer().locations().accessors(id));
      any_discardable_ |= usage == Usage::write_discard;
      if (usage == Usage::write_discard && !discarding_) usage = Usage::read_write;
      const gl::Object& object = gl_renderer().object(id);
      if (resource.kind == Kind::buffer) {
        shared_.add(id, store_->get<tandem::gl::Buffer>(id, 0, object.name(), usage));
      } else {
        shared_.add(id,
                    store_->get<tandem::gl::Image>(id, 0, object.name(), object.target(), usage));
      }
    }
  }

  std::shared_ptr<ResourceStore> store_;
  SharedSet<tandem::gl::Buffer, tandem::gl::Image> shared_;
  bool discarding_ = false;
  bool any_discardable_ = false;
};

DeviceTraits open_gl_cuda(Devices& devices) {
  tandem::cuda_devices();  // This throws first, since no CUDA driver is the clearer reason.
  return cuda::traits_of(cuda_ordinal_of_gl(devices), devices.gl().traits());
}

}  // namespace

int cuda_ordinal_of_gl(Devices& devices) {
  devices.gl().make_current();
  return tandem::gl::cuda_device().ordinal;
}

BackendInfo gl_cuda_backend() {
  return {.name = "gl-cuda",
          .summary = "OpenGL draws, CUDA computes; cudaGraphicsResource, mapped each frame",
          .draws = Api::gl,
          .cuda = true,
          .open = open_gl_cuda,
          .construct = construct<GlCuda>};
}

}  // namespace app
