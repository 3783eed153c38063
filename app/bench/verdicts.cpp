#include <cmath>
#include <map>

#include "backends/routes/routes.hpp"
#include "bench/results.hpp"
#include "support/text.hpp"

namespace app {
namespace {

struct Standing {
  const Route* route;
  /// The geometric mean over the scenes, so that the heaviest does not decide alone.
  double frame_us;
};

std::vector<Standing> standings(const std::vector<SceneResult>& scenes) {
  std::map<std::string, std::vector<double>> frames;
  for (const SceneResult& result : scenes) frames[result.backend].push_back(result.pace.frame_us);
  std::vector<Standing> all;
  for (const auto& [backend, times] : frames) {
    double mean = 1;
    for (const double time : times) mean *= std::pow(time, 1.0 / static_cast<double>(times.size()));
    all.push_back({&find_named(routes(), backend, "backend"), mean});
  }
  std::ranges::sort(all, {}, &Standing::frame_us);
  return all;
}

/// Two runs on a quiet machine differ by a few percent even where each run's rounds agree.
bool slower(double now, double before, double both_noises) {
  return now > before * (1.05 + 2 * both_noises);
}

}  // namespace

std::string recommend(const std::vector<SceneResult>& scenes) {
  const std::vector<Standing> all = standings(scenes);
  if (all.size() < 2)
    return "Only one backend was measured, so there is nothing to choose between.";
  std::vector<std::string> advice;
  const auto advise = [&](std::string_view need, bool (*meets)(const Route&)) {
    const auto best =
        std::ranges::find_if(all, [&](const Standing& each) { return meets(*each.route); });
    if (best == all.end()) return;
    const double ratio = best->frame_us / all.front().frame_us;
    advice.push_back(std::format("{}, use {}: {}.", need, best->route->name,
                                 best == all.begin()
                                     ? "it is the fastest here"
                                     : std::format("its frames take {:.2f} times as long as {}'s",
                                                   ratio, all.front().route->name)));
  };
  advise("If your kernels can be GLSL", [](const Route& route) { return !route.cuda; });
  advise("For CUDA with OpenGL",
         [](const Route& route) { return route.cuda && route.draws == Api::gl && !route.copies; });
  advise("For CUDA with Vulkan", [](const Route& route) {
    return route.cuda && route.draws == Api::vulkan && !route.experimental;
  });
  advise("For CUDA, if an unspecified extension is acceptable",
         [](const Route& route) { return route.experimental; });
  advise("For CUDA where it cannot share memory with graphics",
         [](const Route& route) { return route.copies; });
  return join(advice, "\n");
}

bool same_gpu(const BenchResults& a, const BenchResults& b) {
  return a.gpu == b.gpu || (!a.uuid.empty() && a.uuid == b.uuid);
}

std::vector<std::string> slowdowns(const BenchResults& now, const BenchResults& baseline) {
  std::vector<std::string> found;
  const auto compare = [&](const std::string& what, double time, double before,
                           double both_noises) {
    if (!slower(time, before, both_noises)) return;
    found.push_back(std::format("{}: {:.1f} us, was {:.1f} us ({:+.0f}%)", what, time, before,
                                100 * (time / before - 1)));
  };
  bool comparable = false;
  for (const SceneResult& result : now.scenes) {
    for (const SceneResult& old : baseline.scenes) {
      if (std::tie(result.scene, result.backend, result.settings) !=
          std::tie(old.scene, old.backend, old.settings))
        continue;
      comparable = true;
      const std::string name = std::format("{} on {}", result.scene, result.backend);
      compare(name + ", frame", result.pace.frame_us, old.pace.frame_us,
              result.pace.noise + old.pace.noise);
      compare(name + ", kernel", result.kernel_us, old.kernel_us,
              result.kernel_noise + old.kernel_noise);
    }
  }
  if (!comparable)
    throw InputError("the baseline has no result with this run's scene, backend and settings");
  return found;
}

}  // namespace app
