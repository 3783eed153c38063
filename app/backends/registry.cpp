#include "backends/registry.hpp"

#include <mutex>
#include <set>

#include "support/text.hpp"

namespace app {

const std::vector<BackendInfo>& known_backends() {
  static const std::vector<BackendInfo> all{
      gl_cuda_backend(),     vk_cuda_backend(),        gl_glsl_backend(),      vk_glsl_backend(),
      gl_cuda_ext_backend(), vk_cuda_inline_backend(), gl_cuda_copy_backend(),
  };
  return all;
}

std::vector<const BackendInfo*> all_backends() {
  std::vector<const BackendInfo*> all;
  for (const BackendInfo& backend_info : known_backends()) all.push_back(&backend_info);
  return all;
}

DeviceTraits open_backend(const BackendInfo& backend_info, Devices& devices) try {
  static std::mutex mutex;
  static std::set<std::string> passed;
  DeviceTraits device = backend_info.open(devices);
  const std::string key = backend_info.name + device.name + device.driver;
  const std::scoped_lock lock(mutex);
  if (backend_info.probe != nullptr && !passed.contains(key))
    backend_info.probe(backend_info, devices);
  passed.insert(key);
  return device;
} catch (const std::runtime_error& error) {
  throw Unavailable(error.what());
}

std::optional<std::string> obstacle_to_kernels(const BackendInfo& backend_info,
                                               const Scene& scene) {
  if (!backend_info.inline_kernels || !scene.user_info) return std::nullopt;
  return scene.user_info->no_inline_kernels;
}

std::optional<std::string> obstacle_to(const BackendInfo& backend_info, Devices& devices,
                                       const Scene* scene) {
  if (const MissingLanguage* missing =
          scene != nullptr ? scene->missing_language(backend_info.cuda) : nullptr)
    return missing->summary();
  if (auto obstacle = scene != nullptr ? obstacle_to_kernels(backend_info, *scene) : std::nullopt)
    return obstacle;
  try {
    devices.was_lost(backend_info.name) ? backend_info.open(devices)
                                        : open_backend(backend_info, devices);
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void require_language(const BackendInfo& backend_info, const Scene& scene) {
  const MissingLanguage* missing = scene.missing_language(backend_info.cuda);
  if (missing == nullptr) return;
  const std::string message =
      std::format("{} cannot run {}: {}", backend_info.name, scene.name, missing->summary());
  if (missing->broken) throw InputError(message);
  throw Unavailable(message);
}

void require_backend_name(std::string_view name) {
  if (name != "auto" && std::ranges::count(known_backends(), name, &BackendInfo::name) == 0) {
    throw InputError(std::format("unknown backend '{}'; choose from: auto, {}", name,
                                 join(known_backends(), ", ", &BackendInfo::name)));
  }
}

const BackendInfo& choose_backend(std::string_view name, Devices& devices, const Scene* scene) {
  require_backend_name(name);
  if (name != "auto") {
    const BackendInfo& backend_info = find_named(known_backends(), name, "backend");
    if (scene != nullptr) require_language(backend_info, *scene);
    if (const auto obstacle = obstacle_to(backend_info, devices))
      throw Unavailable(std::format("{} cannot run here: {}", name, *obstacle));
    return backend_info;
  }
  std::string passed_over;
  for (const char* candidate : automatic_backends) {
    if (devices.was_lost(candidate)) continue;
    const BackendInfo& backend_info = find_named(known_backends(), candidate, "backend");
    if (const auto obstacle = obstacle_to(backend_info, devices, scene)) {
      passed_over += std::format("\n  not {}: {}", candidate, *obstacle);
      continue;
    }
    std::cerr << std::format("tandem: using {} on {}{}\n", candidate,
                             open_backend(backend_info, devices).name, passed_over);
    return backend_info;
  }
  if (!devices.lost_backends().empty())
    throw std::runtime_error("no other backend can take over" + passed_over);
  if (scene != nullptr && scene->broken_language() != nullptr)
    throw InputError("no backend can run the scene here" + passed_over);
  throw Unavailable("no backend can run here" + passed_over);
}

}  // namespace app
