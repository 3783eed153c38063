// Times the window as its user feels it: the first frame, switches, and the host's share of a
// frame.

#include <thread>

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

/// Each frame starts with the GPU idle, and the swap is left out.
double host_milliseconds(DrivenWindow& window) {
  std::vector<double> times;
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(150);
  while (times.size() < 9 || std::chrono::steady_clock::now() < end) {
    window.simulation().backend().finish();
    swapping = 0;
    const double whole = milliseconds_of([&] { window->turn(); });
    times.push_back(whole - swapping);
  }
  return quantile(times, 0.5);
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

  const std::vector<const Route*> routes = window.usable_routes();
  std::cout
      << "\nms to switch to the scene / to the backend, used before / of host time per frame\n"
      << std::format("{:16}{}\n", "", join(built_in_scenes(), "", [](const Scene& scene) {
                       return std::format("{:>22}", scene.name);
                     }));
  for (const Route* route : routes) {
    const Route* other = route == routes.front() ? routes.back() : routes.front();
    const auto use = [&](const Route* next) {
      window.controls().choose_route(*next);
      return milliseconds_of([&] { window.apply(); });
    };
    use(route);
    // As long as a user takes to reach for the next key.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    std::cout << std::format("{:16}", route->name);
    window.choose(built_in_scenes().back());
    window.apply();
    for (const Scene& scene : built_in_scenes()) {
      window.choose(scene);
      const double to_scene = use(route);
      use(other);
      const double to_backend = use(route);
      std::cout << std::format("{:9.0f} /{:4.0f} /{:5.2f}", to_scene, to_backend,
                               host_milliseconds(window));
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace app

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" void __real_glfwSwapBuffers(GLFWwindow* window);
extern "C" void __wrap_glfwSwapBuffers(GLFWwindow* window) {
  app::swapping += app::milliseconds_of([&] { __real_glfwSwapBuffers(window); });
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int main(int argc, char** argv) try {
  app::time_window(argc > 1 ? argv[1] : "auto");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
