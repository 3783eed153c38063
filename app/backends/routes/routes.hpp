#pragma once

#include "backends/backend.hpp"
#include "backends/devices.hpp"
#include "scene/scene.hpp"

namespace app {

enum class Api { gl, vulkan };

/// A kind of backend: one way from compute to graphics.
struct Route {
  std::string name;
  std::string summary;
  Api draws = Api::gl;
  bool cuda = false;
  /// Never chosen by "auto", nor recommended without a warning.
  bool experimental = false;
  /// Keeps a copy of the shared resources on each side, and so needs no interop.
  bool copies = false;
  /// Draws with OpenGL on memory that Vulkan allocates.
  bool imports = false;
  /// Records its CUDA kernels among the graphics commands, so it hands nothing over.
  bool inline_kernels = false;
  /// Opens the devices and describes them. Throws, with the reason, if the route cannot work.
  DeviceTraits (*open)(Devices&) = nullptr;
  std::unique_ptr<Backend> (*construct)(Devices&, const RunSetup&) = nullptr;
  /// Where a driver compiles the kernels: starts that without waiting, and tells whether it has
  /// ended, well or badly. Null where the disk cache is all that create() needs.
  bool (*prepare)(Devices&, const Plan&, const RunOptions&) = nullptr;

  [[nodiscard]] bool shares_memory() const { return cuda && !copies && !inline_kernels; }

  /// Makes a backend that takes over nothing from another. The plan must outlive it.
  std::unique_ptr<Backend> create(Devices& devices, const Plan& plan,
                                  const RunOptions& options) const {
    return construct(devices, {plan, options});
  }
};

template <class Concrete>
std::unique_ptr<Backend> construct(Devices& devices, const RunSetup& setup) {
  return std::make_unique<Concrete>(devices, setup);
}

/// In the order that the UI lists them.
const std::vector<Route>& routes();
std::vector<const Route*> all_routes();

/// The route's device. Throws Unavailable with the reason.
DeviceTraits open_route(const Route& route, Devices& devices);

/// Why the route cannot run here, or cannot run the scene, if it cannot.
std::optional<std::string> obstacle_to(const Route& route, Devices& devices,
                                       const Scene* scene = nullptr);

/// Throws Unavailable if the scene has no source in the route's language, or an InputError if that
/// does not compile.
void require_language(const Route& route, const Scene& scene);

/// What "auto" tries, in order.
inline constexpr std::array automatic_routes{"gl-cuda", "vk-cuda", "gl-cuda-copy", "gl-glsl",
                                             "vk-glsl"};

/// The route called `name`, which must work. "auto" takes the first that does, and says so.
const Route& choose_route(std::string_view name, Devices& devices, const Scene* scene = nullptr);

/// Throws an InputError that lists the choices unless `name` is "auto" or a route.
void require_route_name(std::string_view name);

Route gl_cuda_route();
Route vk_cuda_route();
Route gl_glsl_route();
Route vk_glsl_route();
Route gl_cuda_ext_route();
Route vk_cuda_inline_route();
Route gl_cuda_copy_route();

/// vk-cuda without its ring, as NVIDIA's simpleVulkan sample orders a frame. For benchmarks.
Route vk_cuda_one_slot_route();

/// Runs a small kernel on the route and reads back the buffer and image that it wrote. Throws if
/// they are wrong.
void prove_round_trip(const Route& route, Devices& devices);

}  // namespace app
