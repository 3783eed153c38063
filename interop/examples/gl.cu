// CUDA paints an OpenGL texture, and OpenGL shows it. Escape closes the window.

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <tandem/gl.hpp>

#include <cstdio>

constexpr int side = 512;

__global__ void paint(tandem::Surface<uchar4> image, int frame) {
  const int x = threadIdx.x, y = blockIdx.x;
  image.write(x, y, make_uchar4(x / 2, y / 2, (x ^ y) + frame, 255));
}

void animate(GLFWwindow* window) {
  GLuint texture = 0, framebuffer = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, side, side);
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);

  tandem::check(cudaSetDevice(tandem::gl::cuda_device().ordinal));
  const tandem::gl::Image image(texture, GL_TEXTURE_2D, tandem::Usage::write_discard);
  for (int frame = 0; !glfwWindowShouldClose(window); ++frame) {
    tandem::gl::Access access(nullptr, {image});
    paint<<<side, side, 0, access.stream()>>>(access.surface<uchar4>(image), frame);
    tandem::check(cudaGetLastError());
    access.end();
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glfwSwapBuffers(window);
    glfwPollEvents();
    if (glfwGetKey(window, GLFW_KEY_ESCAPE)) break;
  }
}

int main() try {
  GLFWwindow* window = glfwInit() ? glfwCreateWindow(side, side, "gl", nullptr, nullptr) : nullptr;
  if (window == nullptr) throw std::runtime_error("cannot open a window");
  glfwMakeContextCurrent(window);
  glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
  animate(window);
  glfwTerminate();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
