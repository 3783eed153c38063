#include "backends/routes/gl_with_cuda.hpp"

// After glad, which must be the first GL header.
#include <cuda_gl_interop.h>

#include "bench/probes.hpp"

namespace app {
namespace {

using tandem::check;

class GlOneByOne final : public GlWithCuda {
 public:
  GlOneByOne(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.gl(), cuda_ordinal_of_gl(devices), setup) {
    for (const ResourceId id : gl_stage().placement().shared()) {
      check(cudaGraphicsGLRegisterBuffer(buffers_[id].put(), gl_stage().object(id).name(),
                                         cudaGraphicsRegisterFlagsWriteDiscard));
    }
  }

  ~GlOneByOne() override { drain(); }

  void run(const Frame& frame) override {
    gl_stage().begin_frame(frame);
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
    gl_stage().end_frame(frame);
  }

 private:
  std::map<ResourceId, tandem::CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>>
      buffers_;
};

}  // namespace

Route gl_one_by_one_route() {
  Route route = gl_cuda_route();
  route.name = "GL, one by one";
  route.construct = construct<GlOneByOne>;
  return route;
}

}  // namespace app
