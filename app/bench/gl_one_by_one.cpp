#include "backends/gl/stage.hpp"

// After glad, which must be the first GL header.
#include <cuda_gl_interop.h>
#include <tandem/gl.hpp>

#include "backends/cuda/executor.hpp"
#include "bench/probes.hpp"

namespace app {
namespace {

using tandem::check;

class GlOneByOne final : public Backend {
 public:
  GlOneByOne(gl::Device& device, const Plan& plan, const RunOptions& options)
      : stage_(device, plan, Placement(plan, Memory::cuda), options),
        executor_(tandem::gl::cuda_device().ordinal, stage_) {
    for (const ResourceId id : stage_.placement().shared()) {
      check(cudaGraphicsGLRegisterBuffer(buffers_[id].put(), stage_.object(id).name(),
                                         cudaGraphicsRegisterFlagsWriteDiscard));
    }
  }

  ~GlOneByOne() override { executor_.drain(); }

  void run(const Frame& frame) override {
    stage_.begin_frame(frame);
    for (const Dispatch& dispatch : frame.dispatches) {
      const ResourceId id = stage_.plan().kernels[dispatch.kernel].pass.bindings.front().resource;
      cudaGraphicsResource_t resource = buffers_.at(id).get();
      void* pointer = nullptr;
      std::size_t size = 0;
      check(cudaGraphicsMapResources(1, &resource, executor_.stream()));
      check(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
      executor_.bind(id, reinterpret_cast<std::uint64_t>(pointer));
      executor_.launch({&dispatch, 1});
      check(cudaGraphicsUnmapResources(1, &resource, executor_.stream()));
    }
    stage_.end_frame(frame);
  }

  Stage& stage() override { return stage_; }

 private:
  cuda::Executor* executor() override { return &executor_; }

  gl::Stage stage_;
  cuda::Executor executor_;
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
