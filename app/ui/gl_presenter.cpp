#include <GLFW/glfw3.h>
#include <imgui_impl_opengl3.h>

#include "backends/gl/stage.hpp"
#include "ui/presenter.hpp"

namespace app::ui {
namespace {

class GlPresenter final : public Presenter {
 public:
  GlPresenter(GLFWwindow* window, gl::Device& device) : Presenter(window), device_(device) {
    if (!ImGui_ImplOpenGL3_Init("#version 450"))
      throw std::runtime_error("Dear ImGui cannot draw with OpenGL");
  }

  ~GlPresenter() override {
    device_.try_make_current();
    ImGui_ImplOpenGL3_Shutdown();
  }

  ImTextureID picture(Backend& backend) override {
    const Plan& plan = backend.stage().plan();
    if (const auto* stage = dynamic_cast<gl::Stage*>(&backend.stage())) {
      glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
      return stage->object(plan.display).name();
    }
    const Extent extent = plan.resources[plan.display].extent();
    const auto width = static_cast<GLsizei>(extent.width);
    const auto height = static_cast<GLsizei>(extent.height);
    if (std::exchange(copy_extent_, extent) != extent) {
      copy_ = gl::Object(GL_TEXTURE_2D);
      glTextureStorage2D(copy_.name(), 1, GL_RGBA8, width, height);
      for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTextureParameteri(copy_.name(), axis, GL_CLAMP_TO_EDGE);
    }
    glTextureSubImage2D(copy_.name(), 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                        backend.read(plan.display).bytes.data());
    return copy_.name();
  }

  void present(bool vsync) override {
    if (std::exchange(vsync_, vsync) != vsync) glfwSwapInterval(vsync ? 1 : 0);
    ImGui::Render();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // the next frame overwrites the picture
    gl::check_errors();
    glfwSwapBuffers(window());
  }

 private:
  void begin_renderer_frame() override {
    device_.make_current();
    ImGui_ImplOpenGL3_NewFrame();
  }

  gl::Device& device_;
  gl::Object copy_{GL_TEXTURE_2D};
  Extent copy_extent_;
  std::optional<bool> vsync_;
};

}  // namespace

std::unique_ptr<Presenter> make_gl_presenter(Windows& windows, Devices& devices) {
  return std::make_unique<GlPresenter>(windows.get(Api::gl), devices.window_gl());
}

}  // namespace app::ui
