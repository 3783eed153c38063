#include "backends/device_pair.hpp"
#include "backends/routes/gl_with_cuda.hpp"
#include "bench/probes.hpp"

namespace app {
namespace {

class GlPageable final : DevicePair, public GlWithCuda {
 public:
  GlPageable(Devices& devices, const Plan& plan, const RunOptions& options)
      : DevicePair(devices),
        GlWithCuda(gl(), ordinal(), plan, options),
        image_(stage().placement().shared().at(0)),
        pixels_(plan.resources[image_].bytes()) {
    executor()->allocate(image_);
  }

  ~GlPageable() override { settle(); }

  void run(const Frame& frame) override {
    const auto [width, height] = stage().plan().resources[image_].extent();
    stage().begin_frame(frame);
    executor()->launch(frame.dispatches);
    executor()->download({image_, 0, pixels_.size()}, pixels_.data(), executor()->stream());
    executor()->finish();
    glTextureSubImage2D(stage().object(image_).name(), 0, 0, 0, static_cast<GLsizei>(width),
                        static_cast<GLsizei>(height), GL_RGBA, GL_UNSIGNED_BYTE, pixels_.data());
    stage().end_frame(frame);
  }

 private:
  ResourceId image_;
  std::vector<std::byte> pixels_;
};

}  // namespace

Route gl_pageable_route() {
  Route route = gl_cuda_copy_route();
  route.name = "GL, pageable copy";
  route.create = [](Devices& devices, const Plan& plan,
                    const RunOptions& options) -> std::unique_ptr<Backend> {
    return std::make_unique<GlPageable>(devices, plan, options);
  };
  return route;
}

}  // namespace app
