#pragma once

#include "backends/cuda/executor.hpp"
#include "backends/gl/stage.hpp"
#include "backends/routes/routes.hpp"

namespace app {

/// A backend on which GL allocates its own resources and draws, and CUDA computes.
class GlWithCuda : public Backend {
 public:
  gl::Stage& stage() final { return stage_; }

 protected:
  GlWithCuda(gl::Device& device, int ordinal, const Plan& plan, const RunOptions& options)
      : stage_(device, plan, Placement(plan, Memory::cuda), options), executor_(ordinal, stage_) {}

  cuda::Executor* executor() final { return &executor_; }

  /// A derived destructor calls this, so that its members can go.
  void settle() noexcept {
    executor_.drain();
    stage_.device().try_make_current();
  }

 private:
  gl::Stage stage_;
  cuda::Executor executor_;
};

}  // namespace app
