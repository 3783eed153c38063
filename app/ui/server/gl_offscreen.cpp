#include "devices/gl/fence.hpp"
#include "ui/server/read_back.hpp"
#include "ui/window/gl_presenter.hpp"

namespace app::ui {
namespace {

class GlOffscreen final : public GlTarget {
 public:
  explicit GlOffscreen(ReadBack& read_back) : read_back_(read_back) {}
  ~GlOffscreen() override { read_back_.cancel(); }

  void bind(bool /*vsync*/) override { framebuffer_.bind(read_back_.size); }

  void present() override {
    if (!read_back_.wanted) {
      glFlush();
      return;
    }
    if (pixels_.size() != framebuffer_.bytes()) {
      buffer_ = gl::Object(GL_BUFFER);
      pixels_ = gl::allocate_mapped(buffer_, framebuffer_.bytes(), GL_MAP_READ_BIT);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    framebuffer_.read(GL_RGBA, gl::as_pointer(0));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glQueryCounter(after_copy_.name(), GL_TIMESTAMP);
    copied_.place();
    gl::check_errors();
    read_back_.expect({true, [this] { return is_copied(); }, [this] { return wait_for_copy(); }});
  }

 private:
  [[nodiscard]] bool is_copied() const {
    GLuint available = GL_TRUE;
    glGetQueryObjectuiv(after_copy_.name(), GL_QUERY_RESULT_AVAILABLE, &available);
    return available != GL_FALSE;
  }

  std::span<const std::byte> wait_for_copy() {
    copied_.wait();
    return pixels_;
  }

  ReadBack& read_back_;
  OffscreenFramebuffer framebuffer_;
  gl::Object buffer_{GL_BUFFER};
  std::span<std::byte> pixels_;
  gl::Object after_copy_{GL_TIMESTAMP};
  gl::Fence copied_;
};

}  // namespace

std::unique_ptr<Presenter> make_offscreen_presenter(Platform& platform, gl::Device& device,
                                                    ReadBack& read_back) {
  return make_gl_presenter(platform, device, std::make_unique<GlOffscreen>(read_back));
}

}  // namespace app::ui
