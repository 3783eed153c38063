#include "backends/gl_with_cuda.hpp"
#include "tools/bench/probes.hpp"

namespace app {
namespace {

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

BackendInfo gl_pageable_backend() {
  BackendInfo backend_info = gl_cuda_copy_backend();
  backend_info.name = "GL, pageable copy";
  backend_info.construct = construct<GlPageable>;
  return backend_info;
}

}  // namespace app
