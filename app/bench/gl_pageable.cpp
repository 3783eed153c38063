#include "backends/routes/gl_with_cuda.hpp"
#include "bench/probes.hpp"

namespace app {
namespace {

class GlPageable final : public GlWithCuda {
 public:
  GlPageable(Devices& devices, const RunSetup& setup)
      : GlWithCuda(devices.any_gl(), cuda_device_for_copies(devices).ordinal, setup),
        image_(gl_stage().placement().shared().at(0)),
        pixels_(setup.plan.resources[image_].bytes()) {
    executor().allocate(image_);
  }

  ~GlPageable() override { drain(); }

  void run(const Frame& frame) override {
    const auto [width, height] = gl_stage().plan().resources[image_].extent();
    gl_stage().begin_frame(frame);
    executor().launch(frame.dispatches);
    executor().storage().download({image_, 0, pixels_.size()}, pixels_.data(), executor().stream());
    executor().finish();
    glTextureSubImage2D(gl_stage().object(image_).name(), 0, 0, 0, static_cast<GLsizei>(width),
                        static_cast<GLsizei>(height), GL_RGBA, GL_UNSIGNED_BYTE, pixels_.data());
    gl_stage().end_frame(frame);
  }

 private:
  ResourceId image_;
  std::vector<std::byte> pixels_;
};

}  // namespace

Route gl_pageable_route() {
  Route route = gl_cuda_copy_route();
  route.name = "GL, pageable copy";
  route.construct = construct<GlPageable>;
  return route;
}

}  // namespace app
