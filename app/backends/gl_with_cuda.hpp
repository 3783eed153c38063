#pragma once

#include "backends/cuda_backend.hpp"
#include "backends/registry.hpp"
#include "devices/gl/renderer.hpp"

namespace app {

/// A backend on which OpenGL allocates its own resources and draws, and CUDA computes.
class GlWithCuda : public CudaBackend {
 public:
  Graphics graphics() final { return &renderer_; }
  gl::Renderer& gl_renderer() { return renderer_; }

 protected:
  GlWithCuda(gl::Device& device, int ordinal, const RunSetup& setup)
      : renderer_(device, setup, ResourceLocations(setup.plan, MemorySide::cuda)),
        executor_(ordinal, setup, renderer_) {}

  cuda::Executor& executor() final { return executor_; }

  /// A derived destructor calls this, so that its members are no longer in use when they are
  /// destroyed.
  void drain() noexcept {
    executor_.drain();
    renderer_.device().try_make_current();
  }

 private:
  gl::Renderer renderer_;
  cuda::Executor executor_;
};

/// Returns the CUDA device that OpenGL's context is on.
int cuda_ordinal_of_gl(Devices& devices);
/// Returns the CUDA device for a backend that copies: the user's choice, or else the card that
/// OpenGL is on, or else the first.
tandem::CudaDevice cuda_device_for_copies(Devices& devices);

}  // namespace app
