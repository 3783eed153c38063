#include "backends/routes/gl_with_cuda.hpp"

// After glad, which must be the first GL header.
#include <cuda_gl_interop.h>
#include <tandem/gl.hpp>

#include "bench/probes.hpp"

namespace app {
namespace {

using tandem::check;

class GlOneByOne final : public GlWithCuda {
 public:
  GlOneByOne(gl::Device& device, const Plan& plan, const RunOptions& options)
      : GlWithCuda(device, tandem::gl::cuda_device().ordinal, plan, options) {
    for (const ResourceId id : stage().placement().shared()) {
      check(cudaGraphicsGLRegisterBuffer(buffers_[id].put(), stage().object(id).name(),
                                         cudaGraphicsRegisterFlagsWriteDiscard));
    }
  }

  ~GlOneByOne() override { settle(); }

  void run(const Frame& frame) override {
    stage().begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches) {
      const ResourceId id = stage().plan().kernels[dispatch.kernel].pass.bindings.front().resource;
      cudaGraphicsResource_t resource = buffers_.at(id).get();
      void* pointer = nullptr;
      std::size_t size = 0;
      check(cudaGraphicsMapResources(1, &resource, executor()->stream()));
      check(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
      executor()->bind(id, reinterpret_cast<std::uint64_t>(pointer));
      executor()->launch({&dispatch, 1});
      check(cudaGraphicsUnmapResources(1, &resource, executor()->stream()));
    }
    stage().end_frame(frame);
  }

 private:
  std::map<ResourceId, tandem::CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>>
      buffers_;
};

}  // namespace

Route gl_one_by_one_route() {
  Route route = gl_cuda_route();
  route.name = "GL, one by one";
  route.create = [](Devices& devices, const Plan& plan,
                    const RunOptions& options) -> std::unique_ptr<Backend> {
    return std::make_unique<GlOneByOne>(devices.gl(), plan, options);
  };
  return route;
}

}  // namespace app
