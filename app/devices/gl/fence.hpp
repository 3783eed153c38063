#pragma once

#include <glad/glad.h>

#include <memory>
#include <stdexcept>

namespace app::gl {

/// Lets the host wait for the commands before a point.
class Fence {
 public:
  /// Placing the fence also sends those commands to the device.
  void place() {
    sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
  }

  /// Returns whether the fence had been placed since the last wait.
  bool wait() {
    if (!sync_) return false;
    GLenum status = GL_TIMEOUT_EXPIRED;
    while (status == GL_TIMEOUT_EXPIRED)
      status = glClientWaitSync(sync_.get(), GL_SYNC_FLUSH_COMMANDS_BIT, 1'000'000'000);
    if (status == GL_WAIT_FAILED) throw std::runtime_error("OpenGL could not wait for its device");
    sync_.reset();
    return true;
  }

 private:
  struct Delete {
    void operator()(GLsync sync) const { glDeleteSync(sync); }
  };

  std::unique_ptr<std::remove_pointer_t<GLsync>, Delete> sync_;
};

}  // namespace app::gl
