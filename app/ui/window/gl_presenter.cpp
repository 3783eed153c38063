#include "ui/window/gl_presenter.hpp"

#include <imgui_impl_opengl3.h>

#include "devices/gl/renderer.hpp"
#include "ui/window/imported_picture.hpp"

namespace app::ui {
namespace {

class HostTexture {
 public:
  GLuint fill(const Array& pixels) {
    resize({static_cast<unsigned>(pixels.shape.at(1)), static_cast<unsigned>(pixels.shape.at(0))})(
        pixels.bytes);
    return texture_.name();
  }

  GLuint fill(Backend& backend, ResourceId id) {
    backend.read_in_parts(id, resize(backend.renderer().plan().resources[id].extent()));
    return texture_.name();
  }

 private:
  /// Returns what takes the rows, from the top.
  Sink resize(Extent size) {
    const auto width = static_cast<GLsizei>(size.width);
    if (std::exchange(size_, size) != size) {
      texture_ = gl::Object(GL_TEXTURE_2D);
      glTextureStorage2D(texture_.name(), 1, GL_RGBA8, width, static_cast<GLsizei>(size.height));
      gl::sample_linearly(texture_);
    }
    return [this, width, y = 0](std::span<const std::byte> rows) mutable {
      const auto count = static_cast<GLsizei>(std::ssize(rows) / 4 / width);
      glTextureSubImage2D(texture_.name(), 0, 0, y, width, count, GL_RGBA, GL_UNSIGNED_BYTE,
                          rows.data());
      y += count;
    };
  }

  gl::Object texture_{GL_TEXTURE_2D};
  Extent size_;
};

std::ptrdiff_t index_of(Backend& backend, ResourceId picture) {
  const std::vector<ResourceId> all = backend.renderer().plan().pictures();
  return std::ranges::find(all, picture) - all.begin();
}

class GlPresenter final : public Presenter {
 public:
  GlPresenter(Platform& platform, gl::Device& device, std::unique_ptr<GlTarget> target)
      : Presenter(platform, Api::gl), device_(device), target_(std::move(target)) {
    if (!ImGui_ImplOpenGL3_Init("#version 450"))
      throw std::runtime_error("Dear ImGui cannot draw with OpenGL");
  }

  ~GlPresenter() override {
    device_.try_make_current();
    ImGui_ImplOpenGL3_Shutdown();
  }

  ImTextureID picture(Backend& backend, ResourceId id) override {
    const Backend::Graphics graphics = backend.graphics();
    if (const auto* renderer = std::get_if<gl::Renderer*>(&graphics)) {
      glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
      return (*renderer)->object(id).name();
    }
    if (can_import_) {
      try {
        backend.take_back();
        const vulkan::Renderer& renderer = *std::get<vulkan::Renderer*>(graphics);
        return imported_.try_emplace(index_of(backend, id), renderer.device())
            .first->second.fill(renderer, id);
      } catch (const tandem::Error&) {
        can_import_ = false;
      }
    }
    return pictures_[index_of(backend, id)].fill(backend, id);
  }

  ImTextureID upload(const Array& pixels) override { return upload_.fill(pixels); }

 private:
  bool draw_and_present(bool vsync) override {
    target_->bind(vsync);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The next frame overwrites the picture.
    gl::check_errors();
    target_->present();
    return true;
  }

  void begin_renderer_frame() override {
    device_.make_current();
    ImGui_ImplOpenGL3_NewFrame();
  }

  gl::Device& device_;
  std::unique_ptr<GlTarget> target_;
  bool can_import_ = true;
  /// These two go by a picture's place among its plan's pictures.
  std::map<std::ptrdiff_t, ImportedPicture> imported_;
  std::map<std::ptrdiff_t, HostTexture> pictures_;
  HostTexture upload_;
};

}  // namespace

void OffscreenFramebuffer::bind(Extent size) {
  if (std::exchange(size_, size) != size) {
    glNamedRenderbufferStorage(color_.name(), GL_RGBA8, static_cast<GLsizei>(size.width),
                               static_cast<GLsizei>(size.height));
    glNamedFramebufferRenderbuffer(framebuffer_.name(), GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                   color_.name());
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
}

void OffscreenFramebuffer::read(GLenum format, void* pixels) const {
  glReadPixels(0, 0, static_cast<GLsizei>(size_.width), static_cast<GLsizei>(size_.height), format,
               GL_UNSIGNED_BYTE, pixels);
}

std::unique_ptr<Presenter> make_gl_presenter(Platform& platform, gl::Device& device,
                                             std::unique_ptr<GlTarget> target) {
  return std::make_unique<GlPresenter>(platform, device, std::move(target));
}

}  // namespace app::ui
