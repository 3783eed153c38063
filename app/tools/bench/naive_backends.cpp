#include "backends/gl_with_cuda.hpp"

// This comes after glad, which must be the first GL header.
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

class GlPageable final : public GlWithCuda {
 public:
  GlPageable(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.any_gl(), cuda_device_for_copies(devices).ordinal, setup),
        image_(gl_renderer().locations().shared().at(0)),
        pixels_(setup.plan.resources[image_].bytes()) {
    executor().allocate(image_);
  }

  ~GlPageable() override { drain(); }

  void run(const Frame& frame) override {
    const auto [width, height] = gl_renderer().plan().resources[image_].extent();
    gl_renderer().begin_frame(frame);
    executor().launch(frame.dispatches);
    executor().storage().download({image_, 0, pixels_.size()}, pixels_.data(), executor().stream());
    executor().finish();
    glTextureSubImage2D(gl_renderer().object(image_).name(), 0, 0, 0, static_cast<GLsizei>(width),
                        static_cast<GLsizei>(height), GL_RGBA, GL_UNSIGNED_BYTE, pixels_.data());
    gl_renderer().end_frame(frame);
  }

 private:
  ResourceId image_;
  std::vector<std::byte> pixels_;
};

}  // namespace

BackendInfo gl_one_by_one_backend() {
  return gl_cuda_backend().variant("GL, one by one", construct<GlOneByOne>);
}

BackendInfo gl_pageable_backend() {
  return gl_cuda_copy_backend().variant("GL, pageable copy", construct<GlPageable>);
}

}  // namespace app
