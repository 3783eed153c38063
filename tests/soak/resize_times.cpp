// Times a resize of a scene with 1 GiB of state on each backend, and watches the GPU's memory.

#include <cuda_runtime_api.h>

#include <format>
#include <thread>

#include "engine/measure.hpp"
#include "scenes/user/open.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

/// Returns 0 where there is no CUDA.
std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  return cudaMemGetInfo(&free, &total) == cudaSuccess ? free : 0;
}

void time_resizes(Simulation& simulation) {
  const auto resize = [&](unsigned turn) {
    Configuration next = simulation.configuration();
    next.viewport = {1280 + 16 * turn, 720 + 9 * turn};
    const auto start = std::chrono::steady_clock::now();
    simulation.reconfigure(next);
    simulation.redraw();
    simulation.backend().finish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  };
  std::vector<double> times;
  for (unsigned turn = 1; turn <= 9; ++turn) times.push_back(resize(turn));

  const std::size_t before = free_bytes();
  std::size_t least = before;
  {
    const std::jthread watcher([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) least = std::min(least, free_bytes());
    });
    resize(0);
  }
  std::cout << std::format("{:15} {:6.1f} ms, and at most {} MiB more memory\n",
                           simulation.configuration().backend_info->name, quantile(times, 0.5),
                           (before - least) >> 20U);
}

void run() {
  const ScratchFolder folder;
  folder.write("scene.toml", R"(format = 1
buffers.state = { type = "vec4", size = 67108864 }
images.picture = { type = "rgba8", size = "viewport" }
draw.image = "picture"
passes = [
  { name = "fill", when = "start", kernel = "fill.kernel", threads = "state", write = "state" },
  { name = "show", when = "draw", kernel = "show.kernel", threads = "picture", read = "state", write = "picture" }])");
  folder.write("fill.kernel", "KERNEL { state[global_index().x] = vec4(0.5f); }");
  folder.write(
      "show.kernel",
      "KERNEL { ivec3 p = ivec3(global_index()); store_pixel(picture, p.x, p.y, state[p.x]); }");
  folder::Files files;
  const Scene scene = folder::open_scene(folder.path(), files);
  Devices devices({});
  for (const BackendInfo& backend_info : known_backends()) {
    if (obstacle_to(backend_info, devices)) continue;
    Simulation simulation(devices, configure({&scene}, backend_info, devices));
    time_resizes(simulation);
  }
}

}  // namespace
}  // namespace app

int main() try { app::run(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
