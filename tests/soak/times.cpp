// Times the window as its user feels it: the first frame, switches, and the host's share of a
// frame.

#include <cuda_runtime_api.h>
#include <glad/glad.h>

#include "engine/measure.hpp"
#include "soak/driven_window.hpp"
#include "support/text.hpp"

namespace app {
namespace {

double milliseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double swapping = 0;
double waiting = 0;

/// GL's functions are pointers, so the linker cannot wrap them.
void time_gl_waits() {
  static const auto real = glad_glClientWaitSync;
  glad_glClientWaitSync = [](GLsync sync, GLbitfield flags, GLuint64 patience) {
    GLenum status = GL_WAIT_FAILED;
    waiting += milliseconds_of([&] { status = real(sync, flags, patience); });
    return status;
  };
}

struct HostTime {
  double whole = 0;
  /// The part of it that was spent waiting for a GL fence or a CUDA event.
  double waiting = 0;
};

/// Each frame starts with the GPU idle, and the swap is left out.
HostTime host_time(DrivenWindow& window) {
  std::vector<double> times;
  std::vector<double> waits;
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(150);
  while (times.size() < 9 || std::chrono::steady_clock::now() < end) {
    window.simulation().backend().finish();
    swapping = waiting = 0;
    const double whole = milliseconds_of([&] { window->turn(); });
    times.push_back(whole - swapping);
    waits.push_back(waiting);
  }
  return {quantile(times, 0.5), quantile(waits, 0.5)};
}

void time_window(const std::string& backend) {
  std::unique_ptr<DrivenWindow> made;
  const double first = milliseconds_of([&] {
    made = std::make_unique<DrivenWindow>(backend, ui::first_picture_size({}), false);
    (*made)->turn();
    made->simulation().backend().finish();
  });
  DrivenWindow& window = *made;
  std::cout << std::format("first frame, with the drivers' start: {:.0f} ms\n", first);
  std::vector<double> turns;
  while (window->availability().busy()) turns.push_back(milliseconds_of([&] { window->turn(); }));
  std::cout << std::format("longest frame while the other backends open: {:.0f} ms\n",
                           quantile(turns, 1));

  const std::vector<const BackendInfo*> known_backends = window.usable_backends();
  time_gl_waits();
  std::cout << "\nms to switch to the scene / to the backend, used before / of host time per frame "
               "(waiting for the GPU)\n"
            << std::format("{:16}{}\n", "", join(built_in_scenes(), "", [](const Scene& scene) {
                             return std::format("{:>29}", scene.name);
                           }));
  double longest = 0;
  for (const BackendInfo* backend_info : known_backends) {
    const BackendInfo* other =
        backend_info == known_backends.front() ? known_backends.back() : known_backends.front();
    const auto use = [&](const BackendInfo* next) {
      window.controls().choose_backend(*next);
      return milliseconds_of([&] { window.apply(); });
    };
    use(backend_info);
    // As long as a user takes to reach for the next key. Other scenes compile meanwhile.
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    while (std::chrono::steady_clock::now() < end)
      longest = std::max(longest, milliseconds_of([&] { window->turn(); }));
    std::cout << std::format("{:16}", backend_info->name);
    window.choose(built_in_scenes().back());
    window.apply();
    for (const Scene& scene : built_in_scenes()) {
      window.choose(scene);
      const double to_scene = use(backend_info);
      use(other);
      const double to_backend = use(backend_info);
      const HostTime host = host_time(window);
      std::cout << std::format("{:9.0f} /{:4.0f} /{:5.2f} ({:4.2f})", to_scene, to_backend,
                               host.whole, host.waiting);
    }
    std::cout << '\n' << std::flush;
  }
  std::cout << std::format("longest frame while other scenes compile: {:.0f} ms\n", longest);
}

}  // namespace
}  // namespace app

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" void __real_glfwSwapBuffers(GLFWwindow* window);
extern "C" void __wrap_glfwSwapBuffers(GLFWwindow* window) {
  app::swapping += app::milliseconds_of([&] { __real_glfwSwapBuffers(window); });
}

extern "C" cudaError_t __real_cudaEventSynchronize(cudaEvent_t event);

extern "C" cudaError_t __wrap_cudaEventSynchronize(cudaEvent_t event) {
  cudaError_t status = cudaSuccess;
  app::waiting += app::milliseconds_of([&] { status = __real_cudaEventSynchronize(event); });
  return status;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int main(int argc, char** argv) try {
  app::time_window(argc > 1 ? argv[1] : "auto");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
