#include "backends/routes/routes.hpp"

#include "support/text.hpp"

namespace app {

const std::vector<Route>& routes() {
  static const std::vector<Route> all{
      gl_cuda_route(),     vk_cuda_route(),        gl_glsl_route(),      vk_glsl_route(),
      gl_cuda_ext_route(), vk_cuda_inline_route(), gl_cuda_copy_route(),
  };
  return all;
}

std::vector<const Route*> all_routes() {
  std::vector<const Route*> all;
  for (const Route& route : routes()) all.push_back(&route);
  return all;
}

DeviceTraits open_route(const Route& route, Devices& devices) {
  try {
    return route.open(devices);
  } catch (const std::runtime_error& error) {
    throw Unavailable(error.what());
  }
}

std::optional<std::string> obstacle_to(const Route& route, Devices& devices, const Scene* scene) {
  if (const Gap* gap = scene != nullptr ? scene->gap(route.cuda) : nullptr) return gap->summary();
  try {
    open_route(route, devices);
    return std::nullopt;
  } catch (const Unavailable& error) {
    return error.what();
  }
}

void require_language(const Route& route, const Scene& scene) {
  const Gap* gap = scene.gap(route.cuda);
  if (gap == nullptr) return;
  const std::string message =
      std::format("{} cannot run {}: {}", route.name, scene.name, gap->summary());
  if (gap->broken) throw InputError(message);
  throw Unavailable(message);
}

void require_route_name(std::string_view name) {
  if (name != "auto" && std::ranges::count(routes(), name, &Route::name) == 0) {
    throw InputError(std::format("unknown backend '{}'; choose from: auto, {}", name,
                                 join(routes(), ", ", &Route::name)));
  }
}

const Route& choose_route(std::string_view name, Devices& devices, const Scene* scene) {
  require_route_name(name);
  if (name != "auto") {
    const Route& route = find_named(routes(), name, "backend");
    if (scene != nullptr) require_language(route, *scene);
    if (const auto obstacle = obstacle_to(route, devices))
      throw Unavailable(std::format("{} cannot run here: {}", name, *obstacle));
    return route;
  }
  std::string passed_over;
  for (const char* candidate : automatic_routes) {
    if (std::ranges::count(devices.lost_backends(), std::string_view(candidate)) != 0) continue;
    const Route& route = find_named(routes(), candidate, "backend");
    if (const auto obstacle = obstacle_to(route, devices, scene)) {
      passed_over += std::format("\n  not {}: {}", candidate, *obstacle);
      continue;
    }
    std::cerr << std::format("tandem: using {} on {}{}\n", candidate,
                             open_route(route, devices).name, passed_over);
    return route;
  }
  if (!devices.lost_backends().empty())
    throw std::runtime_error("no other backend can take over" + passed_over);
  if (scene != nullptr && scene->broken_language() != nullptr)
    throw InputError("no backend can run the scene here" + passed_over);
  throw Unavailable("no backend can run here" + passed_over);
}

}  // namespace app
