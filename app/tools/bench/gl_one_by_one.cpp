#include "backends/gl_with_cuda.hpp"

// After glad, which must be the first GL header.
#include <cuda_gl_interop.h>

#include "tools/bench/probes.hpp"

namespace app {
namespace {

using tandem::check;

class GlOneByOne final : public GlWithCuda {
 public:
  GlOneByOne(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.gl(), cuda_ordinal_of_gl(devices), setup) {
    for (const ResourceId id : gl_renderer().locations().shared()) {
      check(cudaGraphicsGLRegisterBuffer(buffers_[id].put(), gl_renderer().object(id).name(),
                                         cudaGraphicsRegisterFlagsWriteDiscard));
    }
  }

  ~GlOneByOne() override { drain(); }

  void run(const Frame& frame) override {
    gl_renderer().begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches) {
      const ResourceId id = dispatch.uses.front().resource;
      cudaGraphicsResource_t resource = buffers_.at(id).get();
      void* pointer = nullptr;
      std::size_t size = 0;
      check(cudaGraphicsMapResources(1, &resource, executor().stream()));
      check(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
      executor().bind(id, reinterpret_cast<std::uint64_t>(pointer));
      executor().launch({&dispatch, 1});
      check(cudaGraphicsUnmapResources(1, &resource, executor().stream()));
    }
    gl_renderer().end_frame(frame);
  }

 private:
  std::map<ResourceId, tandem::CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>>
      buffers_;
};

}  // namespace

BackendInfo gl_one_by_one_backend() {
  BackendInfo backend_info = gl_cuda_backend();
  backend_info.name = "GL, one by one";
  backend_info.construct = construct<GlOneByOne>;
  return backend_info;
}

}  // namespace app
